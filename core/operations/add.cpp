#include "core/operations/arrays.hpp"

namespace warpglass {
namespace {

void add(Launcher& /*host*/, const Work& work) {
  const auto* a = buffer_of<const float>(work, "a");
  const auto* b = buffer_of<const float>(work, "b");
  auto* out = buffer_of<float>(work, "out");
  for (int i = 0; i < work.width; ++i) out[i] = a[i] + b[i];
}

const bool has_add = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{.name = "add",
                   .summary = "Two arrays, added cell by cell. Only the speed of memory counts.",
                   .definition = "out[i] is a[i] + b[i], for n floats.",
                   .order = 200,
                   .parameters = {count_parameter(1 << 22)},
                   .inputs = {seeded_array("a", ElementType::float32, {"n"}, {1}),
                              seeded_array("b", ElementType::float32, {"n"}, {2})},
                   .outputs = {array_of("out", ElementType::float32, {"n"})},
                   .reference = add,
                   .trials = awkward_counts()};
});

}  // namespace
}  // namespace warpglass
