#include <algorithm>
#include <cmath>

#include "core/operations/arrays.hpp"

namespace warpglass {
namespace {

constexpr double longest_row = 16'384;

// Taking the largest number off first changes no result, and keeps exp from overflowing.
void softmax_rows(Launcher& host, const Work& work, int begin, int end) {
  const auto n = static_cast<std::size_t>(work.width);
  for (int row = begin; row < end; ++row) {
    host.stop_if_cancelled();
    const float* x = buffer_of<const float>(work, "x") + Size{work.width, row}.pixels();
    float* out = buffer_of<float>(work, "out") + Size{work.width, row}.pixels();
    const float largest = *std::max_element(x, x + n);
    double sum = 0;
    for (std::size_t i = 0; i < n; ++i) sum += out[i] = std::exp(x[i] - largest);
    for (std::size_t i = 0; i < n; ++i) out[i] = static_cast<float>(out[i] / sum);
  }
}

const bool has_softmax = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "softmax",
      .summary = "Turns each row into positive shares that add up to one.",
      .definition =
          "x has `rows` rows of n floats. A cell of out is exp(x), divided by the sum of exp(x) over its row.",
      .order = 260,
      .parameters = {{"n", "The numbers in a row", 1, longest_row, true,
                      [](const Settings&) { return 512.0; }},
                     side_like_n("rows", "How many rows", longest_row)},
      .inputs = {seeded_array("x", ElementType::float32, {"rows", "n"}, {1, -2, 2})},
      .outputs = {array_of("out", ElementType::float32, {"rows", "n"})},
      .comparison = {.reason = "exp and the row's sum round differently, so 0.01% of each cell is allowed.",
                     .relative_tolerance = 1e-4,
                     .error_bound = [](const Work&) { return [](std::size_t) { return least_float; }; }},
      .reference = [](Launcher& host, const Work& work) { softmax_rows(host, work, 0, work.height); },
      .reference_rows = softmax_rows,
      .trials = {{{"n", 67}}, {{"n", 1100}, {"rows", 19}}, {{"n", 19}, {"rows", 300}}, {{"n", 1}}}};
});

}  // namespace
}  // namespace warpglass
