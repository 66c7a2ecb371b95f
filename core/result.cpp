#include "core/result.hpp"

#include <algorithm>
#include <bit>

namespace warpglass {
namespace {

std::optional<double> ratio(const Samples& slow, const Samples& fast) {
  if (slow.empty() || fast.empty()) return std::nullopt;
  return median(slow) / median(fast);
}

}  // namespace

Image output_to_save(const Result& result) {
  if (result.verdict.unwritten == 0) return result.output;
  Canvas canvas(result.output.size());
  std::ranges::replace_copy(result.output.pixels(), canvas.data(), result.poison, Pixel{});
  return Image(std::move(canvas));
}

std::pair<std::vector<double>, std::vector<double>> values_at(const Result& result, PixelAt at) {
  const Yield yields = result.plan->operation->yields;
  const auto values = [&](const Image& image, PixelAt place) -> std::vector<double> {
    if (place.x >= image.size().width || place.y >= image.size().height) return {};
    const Pixel p = image.row(place.y)[place.x];
    if (image == result.output && p == result.poison) return {};
    if (yields == Yield::cells) return {std::bit_cast<float>(p)};
    return {1.0 * p.r, 1.0 * p.g, 1.0 * p.b, 1.0 * p.a};
  };
  return {values(result.plan->input, yields == Yield::turned_picture ? PixelAt{at.y, at.x} : at),
          values(yields == Yield::values ? Image{} : result.output, at)};
}

Method method_for(const Plan& plan, Method wanted) {
  switch (plan.backend->info().processor) {
    case Processor::gpu: return wanted;
    case Processor::emulated_gpu: return Method::emulated;
    case Processor::cpu: return Method::warm;
  }
  return wanted;
}

Comparison compare(const Result& result, const Timings& timings) {
  Comparison comparison;
  if (!result.correct() || !result.plan->on_gpu() || timings.kernel.empty()) return comparison;
  comparison.kernel_over_plain = ratio(timings.cpu_plain, timings.kernel);
  comparison.kernel_over_simd = ratio(timings.cpu_best, timings.kernel);
  comparison.round_trip_over_plain = ratio(timings.cpu_plain, timings.round_trip.total);
  comparison.round_trip_over_simd = ratio(timings.cpu_best, timings.round_trip.total);

  if (result.plan->input.size().pixels() == 1 && result.plan->operation->own_input != nullptr)
    return comparison;  // no data to move
  const auto bytes = static_cast<double>(result.plan->useful_bytes());
  comparison.gigabytes_per_second = bytes / median(timings.kernel) / 1e3;
  if (const auto time_ratio = ratio(timings.device_copy, timings.kernel)) {
    comparison.share_of_copy =
        *time_ratio * bytes / static_cast<double>(2 * result.plan->input.size().bytes());
  }
  return comparison;
}

std::string cell_text(Pixel cell) { return fmt::format("{:.10g}", std::bit_cast<float>(cell)); }

}  // namespace warpglass
