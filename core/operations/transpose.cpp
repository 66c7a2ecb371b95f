#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

void transpose(Launcher& host, const Work& work) {
  for (int y = 0; y < work.height; ++y) {
    host.stop_if_cancelled();
    for (int x = 0; x < work.width; ++x)
      output_of(work)[x * work.height + y] = input_of(work)[y * work.width + x];
  }
}

const bool has_transpose = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "transpose",
      .summary = "Rows become columns. No arithmetic: only the order of accesses counts.",
      .definition = "pixel (x, y) goes to (y, x), so the output is `height` pixels wide.",
      .order = 60,
      .outputs = {{"out", ElementType::rgba8,
                   [](Size picture, const Settings&) { return shape_of({picture.height, picture.width}); }}},
      .reference = transpose,
      .transposes = true};
});

}  // namespace
}  // namespace warpglass
