#include "core/model/launch_analyzer.hpp"

#include <algorithm>
#include <bit>

#include "core/base/text.hpp"
#include "core/model/plan.hpp"

namespace warpglass {
namespace {

constexpr std::array cost_fields{&Cost::blocks,           &Cost::warp_instructions, &Cost::lane_instructions,
                                 &Cost::longest_warp,     &Cost::arithmetic,        &Cost::requests,
                                 &Cost::load_sectors,     &Cost::store_sectors,     &Cost::bytes_used,
                                 &Cost::bytes_read,       &Cost::atomics,           &Cost::shared_requests,
                                 &Cost::shared_turns,     &Cost::bank_conflicts,    &Cost::issued,
                                 &Cost::on_integer_pipe,  &Cost::on_multiply_pipe,  &Cost::on_single_pipe,
                                 &Cost::on_double_pipe,   &Cost::on_special_pipe,   &Cost::tensor_arithmetic,
                                 &Cost::l1_turns,         &Cost::l2_sectors,        &Cost::l2_read_lines,
                                 &Cost::l2_written_lines, &Cost::local_stores,      &Cost::path_from_l2,
                                 &Cost::path_from_memory};

}  // namespace

std::size_t Layout::launch_of(std::uint32_t block) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(launches, block, {}, &LaidOutLaunch::first_block) -
                                  launches.begin() - 1);
}

std::size_t Layout::blocks() const {
  return launches.empty()
             ? 0
             : launches.back().first_block + static_cast<std::size_t>(launches.back().grid.count());
}

Owner Layout::owner(std::size_t launch, PixelAt at) const {
  const int layer = launches[launch].layer;
  if (layer < 0) return {};
  const Image& owners = layers[static_cast<std::size_t>(layer)];
  const std::size_t index = Size{owners.size().width, at.y}.pixels() + static_cast<std::size_t>(at.x);
  if ((at.x >= owners.size().width && at.y != 0) || index >= owners.size().pixels()) return {};
  const auto found = std::bit_cast<Owner>(owners.pixels()[index]);
  return layer == 0 || !found.exists() ? found
                                       : Owner{found.word + launches[launch].first_block * Owner::stages};
}

Cost& Cost::operator+=(const Cost& other) {
  for (const auto field : cost_fields) this->*field += other.*field;
  return *this;
}

Cost Cost::times(double factor) const {
  Cost scaled = *this;
  for (const auto field : cost_fields) scaled.*field *= factor;
  return scaled;
}

void check_analyzable(const Plan& plan) {
  if (!plan.variant->takes_launch()) {
    fail(Cause::bad_request,
         "{} is {}, so there are no blocks or threads of ours to look into. Choose a kernel.",
         plan.job.variant, plan.variant->spec.kind == Kind::library ? "a library call" : "a plain loop");
  }
  if (plan.is_port())
    fail(Cause::bad_request,
         "Only CUDA kernels can be looked into. Choose the cuda or the emulator back end.");
  if (plan.variant->spec.nested)
    fail(
        Cause::bad_request,
        "{} launches kernels from kernels, which cannot be followed here. The window draws them on the picture.",
        plan.job.variant);
  if (plan.variant->is_gpu_only())
    fail(
        Cause::bad_request,
        "{} uses instructions that the interpreter does not have, so it cannot be looked into. Choose an earlier rung.",
        plan.job.variant);
  if (plan.refusal) throw Failure(*plan.refusal);
  constexpr Size largest{7680, 4320};
  if (plan.operation->takes_arrays() &&
      std::max(plan.size.pixels(), plan.output_size.pixels()) > largest.pixels())
    fail(Cause::too_slow, "Looking into a launch takes arrays of up to {} million cells.",
         largest.pixels() / 1'000'000);
  if (plan.size.pixels() > largest.pixels()) {
    throw Failure(Cause::too_slow,
                  fmt::format("Looking into a launch takes pictures of up to {} megapixels.",
                              largest.pixels() / 1'000'000),
                  largest.pixels());
  }
}

}  // namespace warpglass
