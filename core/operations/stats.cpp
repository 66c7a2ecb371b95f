#include <cmath>

#include "core/operations/pixels.hpp"
#include "core/operations/totals.hpp"

namespace warpglass {
namespace {

void stats(Launcher& /*host*/, const Work& work) {
  Totals totals{};
  for (const Pixel p : input_of(work)) {
    const auto value = static_cast<unsigned>(luma(p));
    totals.sum += value;
    totals.squares += value * value;
  }
  *static_cast<Totals*>(work.output) = totals;
}

Values mean_and_deviation(const BufferSet& outputs, Size input) {
  const auto sums = outputs.first().elements<std::uint64_t>();
  const Totals totals{sums[0], sums[1]};
  const auto count = static_cast<long double>(input.pixels());
  const long double mean = totals.sum / count;
  return {{"mean", static_cast<double>(mean)},
          {"stddev", static_cast<double>(std::sqrt(std::max(0.0L, totals.squares / count - mean * mean)))}};
}

const bool has_stats = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "stats",
      .summary = "The mean and the spread of the brightness: many values into two.",
      .definition =
          "luma is (299 * red + 587 * green + 114 * blue) / 1000. out[0] is its sum over all pixels, and out[1] the sum of its squares. Both start at zero.",
      .order = 70,
      .outputs = {{"totals", ElementType::uint64, [](Size, const Settings&) { return Shape{2}; }}},
      .comparison = {.relative_tolerance = 1e-4, .summarize = mean_and_deviation},
      .reference = stats};
});

}  // namespace
}  // namespace warpglass
