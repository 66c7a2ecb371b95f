#include <cmath>

#include "core/operations/arrays.hpp"

namespace warpglass {
namespace {

// A float that grows one term at a time would soon be too coarse for the next term.
void reduce(Launcher& /*host*/, const Work& work) {
  const auto* x = buffer_of<const float>(work, "x");
  double sum = 0;
  for (int i = 0; i < work.width; ++i) sum += x[i];
  *buffer_of<float>(work, "out") = static_cast<float>(sum);
}

ErrorBound share_of_sizes(const Work& work) {
  double sizes = 0;
  for (const float value : std::span(buffer_of<const float>(work, "x"), work.size().pixels()))
    sizes += std::abs(value);
  return [sizes](std::size_t /*cell*/) { return 1e-4 * sizes; };
}

const bool has_reduce = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "reduce",
      .summary = "The sum of an array: many values into one.",
      .definition = "out[0] starts at zero. It is the sum of the n floats of x.",
      .order = 210,
      .parameters = {count_parameter(1 << 20)},
      .inputs = {seeded_array("x", ElementType::float32, {"n"}, {1})},
      .outputs = {{"out", ElementType::float32, [](Size, const Settings&) { return Shape{1}; }}},
      .comparison = {.reason =
                         "Floats round differently in another order, so 0.01% of the sum of |x| is allowed.",
                     .error_bound = share_of_sizes},
      .reference = reduce,
      .accumulates = true,
      .trials = awkward_counts()};
});

}  // namespace
}  // namespace warpglass
