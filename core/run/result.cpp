#include "core/run/result.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/media/array_files.hpp"
#include "core/media/save.hpp"
#include "core/run/guard_bands.hpp"

namespace warpglass {
namespace {

std::optional<double> ratio(const Samples& slow, const Samples& fast) {
  if (slow.empty() || fast.empty()) return std::nullopt;
  return median(slow) / median(fast);
}

}  // namespace

Image output_to_save(const Result& result) {
  if (result.verdict.unwritten == 0) return result.outputs.picture();
  Canvas canvas(result.outputs.picture().size());
  std::ranges::replace_copy(result.outputs.picture().pixels(), canvas.data(), result.poison, Pixel{});
  return Image(std::move(canvas));
}

void save_output(const Result& result, const std::string& path, const Progress& progress) {
  check_output_name(path, *result.plan->operation);
  if (result.plan->operation->yields_picture()) {
    save_image(output_to_save(result), path, progress);
  } else {
    save_array(result.outputs.first(), result.poison, path);
  }
}

std::vector<ArrayView> array_views_of(const Result& result) {
  using Colours = ArrayView::Colours;
  const bool is_heat = result.plan->operation->seeded_by_picture;
  std::vector<ArrayView> views;
  for (const Buffer& input : result.plan->inputs.buffers())
    views.emplace_back(input, is_heat ? Colours::temperatures : Colours::values);
  const auto poison = result.verdict.unwritten != 0 ? std::optional(result.poison) : std::nullopt;
  views.push_back(is_heat ? ArrayView(result.outputs.first(), views[0], poison)
                          : ArrayView(result.outputs.first(), Colours::values, poison));
  return views;
}

std::optional<double> Result::cell(std::size_t index) const {
  if (is_unwritten(outputs.first(), index, poison)) return std::nullopt;
  return outputs.first().number(index);
}

std::pair<std::vector<double>, std::vector<double>> values_at(const Result& result, PixelAt at) {
  const Operation& operation = *result.plan->operation;
  const auto values = [&](const BufferSet& buffers, PixelAt place) -> std::vector<double> {
    const Size size = buffers.buffers().empty() ? Size{} : as_grid(buffers.first().type());
    if (place.x >= size.width || place.y >= size.height) return {};
    const std::size_t index = Size{size.width, place.y}.pixels() + static_cast<std::size_t>(place.x);
    if (buffers == result.outputs && is_unwritten(buffers.first(), index, result.poison)) return {};
    if (!buffers.picture()) return {buffers.first().number(index)};
    const Pixel p = buffers.picture().pixels()[index];
    return {1.0 * p.r, 1.0 * p.g, 1.0 * p.b, 1.0 * p.a};
  };
  // With several inputs, no single cell belongs to an output's.
  return {values(operation.inputs.size() > 1 ? BufferSet{} : result.plan->inputs,
                 operation.transposes ? PixelAt{at.y, at.x} : at),
          values(operation.is_traced_by_reading() ? BufferSet{} : result.outputs, at)};
}

Method method_for(const Plan& plan, Method wanted) {
  switch (plan.backend->info().processor) {
    case Processor::gpu: return wanted;
    case Processor::emulated_gpu: return Method::emulated;
    case Processor::cpu: return Method::warm;
  }
  return wanted;
}

Speedups compare(const Result& result, const Timings& timings) {
  Speedups speedups;
  if (!result.correct() || !result.plan->on_gpu() || timings.kernel.empty()) return speedups;
  speedups.kernel_over_plain = ratio(timings.cpu_plain, timings.kernel);
  speedups.kernel_over_simd = ratio(timings.cpu_best, timings.kernel);
  speedups.round_trip_over_plain = ratio(timings.cpu_plain, timings.round_trip.total);
  speedups.round_trip_over_simd = ratio(timings.cpu_best, timings.round_trip.total);

  if (const double arithmetic = result.plan->arithmetic(); arithmetic > 0) {
    speedups.teraflops = arithmetic / median(timings.kernel) / 1e6;
    if (timings.peak_gigaflops > 0)
      speedups.share_of_peak = *speedups.teraflops * 1e3 / timings.peak_gigaflops;
  }
  if (result.plan->size.pixels() == 1 && !result.plan->operation->takes_picture())
    return speedups;  // no data to move
  const auto bytes = static_cast<double>(result.plan->useful_bytes());
  speedups.gigabytes_per_second = bytes / median(timings.kernel) / 1e3;
  if (const auto time_ratio = ratio(timings.device_copy, timings.kernel)) {
    speedups.share_of_copy = *time_ratio * bytes / static_cast<double>(2 * result.plan->inputs.bytes());
  }
  return speedups;
}

std::string share_of_peak_text(double share, const Operation& operation) {
  if (operation.inputs.at(0).element == ElementType::float16)
    return ratio_text(share) + "x the measured peak of floats";
  return percent_text(share) + " of the measured peak";
}

}  // namespace warpglass
