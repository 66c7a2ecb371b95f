#include <algorithm>

#include "core/operations/arrays.hpp"

namespace warpglass {
namespace {

void histogram(Launcher& /*host*/, const Work& work) {
  const auto* x = buffer_of<const std::uint8_t>(work, "x");
  auto* counts = buffer_of<int>(work, "out");
  std::fill_n(counts, 256, 0);
  for (int i = 0; i < work.width; ++i) ++counts[x[i]];
}

const bool has_histogram = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "histogram",
      .summary = "How often each of the 256 values of a byte occurs. Threads compete for the counters.",
      .definition =
          "out has 256 counts, which start at zero. out[v] is how many of the n bytes of x equal v.",
      .order = 230,
      .parameters = {count_parameter(1 << 20)},
      .inputs = {seeded_array("x", ElementType::uint8, {"n"}, {3, 0, 256})},
      .outputs = {{"out", ElementType::int32, [](Size, const Settings&) { return Shape{256}; }}},
      .reference = histogram,
      .accumulates = true,
      .trials = awkward_counts()};
});

}  // namespace
}  // namespace warpglass
