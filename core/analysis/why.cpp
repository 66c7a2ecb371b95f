#include "core/analysis/why.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/trace.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

// About what an empty launch takes between two events.
constexpr double launch_bound_us = 8;

// The faults that the launch's shape alone shows.
std::string shape_fault(const Why& why) {
  const double threads = why.block.count();
  if (why.grid.count() < why.gpu.multiprocessors * 0.6) {
    return fmt::format("Only {} of the {} SMs {} a block, so most of the GPU stands idle.",
                       grouped(why.grid.count()), why.gpu.multiprocessors,
                       why.grid.count() == 1 ? "gets" : "get");
  }
  if (threads < warp_size) {
    return fmt::format("A block of {} still takes a whole warp, so {} of its 32 lanes do nothing.",
                       counted(threads, "thread"), warp_size - threads);
  }
  if (why.passes > 20)
    return fmt::format("The job is {} launches, and each goes through all of the data again.", why.passes);
  return {};
}

std::string access_fault(const Why& why) {
  const Cost& cost = why.cost;
  const double input_bytes =
      why.input_bytes > 0 ? why.input_bytes : static_cast<double>(why.setup.size.bytes());
  if (cost.atomics > input_bytes / sizeof(Pixel) / 2)
    return fmt::format("Its {} atomics on global memory queue up, one after another.", grouped(cost.atomics));
  if (const double reads = cost.bytes_read / input_bytes; reads > 6) {
    return fmt::format(
        "It loads {} times the picture's bytes; the caches answer, but every load costs instructions.",
        grouped(reads));
  }
  if (why.sector_use() < 0.45) {
    return fmt::format(
        "Accesses are scattered: a warp uses only {} of the bytes in the sectors that it moves.",
        percent_text(why.sector_use()));
  }
  if (why.conflict_ways() >= 3) {
    return fmt::format("Bank conflicts: shared memory takes {} turns, on average, to serve a warp once.",
                       ratio_text(why.conflict_ways()));
  }
  if (why.idle_lanes() > 0.35)
    return fmt::format("Threads of a warp go different ways, which leaves {} of the lanes waiting.",
                       percent_text(why.idle_lanes()));
  return {};
}

}  // namespace

double Why::idle_lanes() const {
  return cost.warp_instructions > 0 ? 1 - cost.lane_instructions / (cost.warp_instructions * warp_size) : 0;
}

double Why::sector_use() const {
  return cost.requests > 0 ? cost.bytes_used / ((cost.load_sectors + cost.store_sectors) * sector_bytes) : 1;
}

double Why::conflict_ways() const {
  return cost.shared_requests > 0 ? cost.shared_turns / cost.shared_requests : 1;
}

double Why::share_of_bandwidth() const {
  return kernel_us > 0 ? bytes / kernel_us / 1e3 / ceilings.gigabytes_per_second : 0;
}

std::string Why::bottleneck() const {
  if (kernel_us > 0 && kernel_us < launch_bound_us && share_of_bandwidth() < 0.5)
    return fmt::format("At {} the job is too small to fill this GPU: most of that is the launch itself.",
                       duration_text(kernel_us));
  if (share_of_bandwidth() > 1.05)
    return "The picture stays in the L2 cache between runs, so this beats the memory; try a larger one.";
  if (share_of_bandwidth() > 0.78)
    return fmt::format("Memory is the limit: the kernel moves its bytes at {} of the measured peak.",
                       percent_text(share_of_bandwidth()));
  for (const std::string& fault : {shape_fault(*this), access_fault(*this)}) {
    if (!fault.empty()) return fault;
  }
  if (arithmetic / bytes > ceilings.gigaflops / ceilings.gigabytes_per_second / 2)
    return fmt::format("Arithmetic is the limit: {} operations for each byte moved.",
                       ratio_text(arithmetic / bytes));
  if (occupancy.share() < 0.4) {
    return fmt::format("Occupancy is {}, limited by {}: too few warps are there to hide the wait for memory.",
                       percent_text(occupancy.share()), occupancy.limit);
  }
  const double each = cost.bytes_read / (grid.count() * block.count());
  if (block.count() <= 64 && each <= 8 && waves() > 4)
    return "Blocks are so small that the GPU cannot start them as fast as they finish.";
  if (each > 0 && each <= 8)
    return fmt::format("A thread loads only {:.0f} bytes, too few in flight to keep the memory busy.", each);
  if (passes > 1)
    return fmt::format("Memory: each of the {} passes moves data that one fused pass could keep on the chip.",
                       passes);
  return kernel_us > 0
             ? "No one fault stands out: the time goes on the instructions between the loads and the stores."
             : "No fault stands out, so the memory's bandwidth is the likeliest limit.";
}

Why explain_launch(AccessRecorder& recorder, const PlanPtr& plan, const GpuModel* model, double accesses,
                   const Progress& progress) {
  check_examinable(*plan);
  const auto& real = plan->backend->info().model;
  if (model == nullptr && !real) model = gpu_models().data();
  const Plan examined = model != nullptr ? plan_for_model(*plan, *model) : *plan;
  const Profile profile = recorder.profile(examined, accesses, progress);
  if (profile.empty()) fail(Cause::bad_request, "The job launches no kernel.");

  Why why;
  why.setup = setup_of(*plan);
  why.gpu = model != nullptr ? *model : *real;
  why.passes = profile.size();
  why.input_bytes = static_cast<double>(plan->input.size().bytes());
  why.bytes = static_cast<double>(plan->useful_bytes());
  std::size_t heaviest = 0;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const Cost cost = profile[i].sampled.times(examined.passes[i].grid.count() / profile[i].sampled.blocks);
    why.arithmetic += cost.arithmetic;
    if (i > 0 && cost.warp_instructions <= why.cost.warp_instructions) continue;
    heaviest = i;
    why.cost = cost;
  }
  const Pass& pass = examined.passes[heaviest];
  KernelFacts facts{.static_shared_bytes = profile[heaviest].static_shared_bytes};
  if (model != nullptr) {
    why.setup.origin = Origin::simulated;
    why.setup.device = model->name;
    why.ceilings = {model->gigabytes_per_second,
                    2 * model->gigahertz * model->lanes * model->multiprocessors};
  } else {
    facts = plan->backend->kernel_facts(*plan, heaviest);
    why.ceilings = plan->backend->ceilings();
    why.kernel_us =
        median(plan->backend->time(*plan, Method::warm, {.most = 25, .budget_us = 40'000}, progress.stop));
  }
  why.pass_name = pass.name;
  why.grid = pass.grid;
  why.block = pass.block;
  why.registers = facts.registers;
  why.shared_bytes = facts.static_shared_bytes + pass.shared_bytes;
  why.occupancy =
      occupancy_of(why.gpu, static_cast<unsigned>(pass.block.count()), why.registers, why.shared_bytes);
  why.sampled_blocks = profile[heaviest].sampled.blocks;
  return why;
}

}  // namespace warpglass
