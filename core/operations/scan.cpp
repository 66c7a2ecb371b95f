#include "core/operations/arrays.hpp"

namespace warpglass {
namespace {

// Unsigned, so that a sum that overflows wraps round, as it does on a GPU.
void scan(Launcher& /*host*/, const Work& work) {
  const auto* x = buffer_of<const unsigned>(work, "x");
  auto* out = buffer_of<unsigned>(work, "out");
  unsigned sum = 0;
  for (int i = 0; i < work.width; ++i) out[i] = sum += x[i];
}

const bool has_scan = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{.name = "scan",
                   .summary = "Prefix sums: each cell is the sum of all numbers up to it.",
                   .definition = "out[i] is x[0] + x[1] + ... + x[i], for n ints.",
                   .order = 220,
                   .parameters = {count_parameter(1 << 20)},
                   .inputs = {seeded_array("x", ElementType::int32, {"n"}, {2, 0, 10})},
                   .outputs = {array_of("out", ElementType::int32, {"n"})},
                   .reference = scan,
                   .trials = awkward_counts()};
});

}  // namespace
}  // namespace warpglass
