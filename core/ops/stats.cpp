#include <cmath>
#include <cstring>

#include "core/ops/pixels.hpp"
#include "core/ops/totals.hpp"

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

Values mean_and_deviation(const void* output, Size input) {
  Totals totals{};
  std::memcpy(&totals, output, sizeof totals);
  const auto count = static_cast<long double>(input.pixels());
  const long double mean = totals.sum / count;
  return {{"mean", static_cast<double>(mean)},
          {"stddev", static_cast<double>(std::sqrt(std::max(0.0L, totals.squares / count - mean * mean)))}};
}

const bool registered = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{.name = "stats",
                   .summary = "The mean and the spread of the brightness: many values into two.",
                   .order = 70,
                   .reference = stats,
                   .yields = Yield::values,
                   .values = {sizeof(Totals), mean_and_deviation, 1e-4},
                   .shows_histogram = true,
                   .exported_print = R"(const auto* totals = static_cast<const warpglass::Totals*>(output);
  double mean = 1. * totals->sum / pixels;
  printf("mean %f\nstddev %f\n", mean, sqrt(fmax(0, 1. * totals->squares / pixels - mean * mean)));)"};
});

}  // namespace
}  // namespace warpglass
