#include "core/lab/operation_display.hpp"

namespace warpglass {

OperationDisplay display_of(const Operation& operation) {
  if (operation.name == "pi") return {.curve = [](double x) { return 4 / (1 + x * x); }};
  return {.histograms = operation.name == "stats" || operation.name == "equalize",
          .plane = operation.name == "mandelbrot",
          .melts = operation.name == "heat",
          .between_inputs = operation.name == "add" ? "+" : "×"};
}

ShownResult prepare_to_show(Result result) {
  ShownResult shown{std::move(result)};
  if (!shown.failure && shown.plan->operation->takes_arrays()) shown.arrays = array_views_of(shown);
  if (shown.failure || !display_of(*shown.plan->operation).histograms) return shown;
  for (const Image& picture : {shown.plan->inputs.picture(), shown.outputs.picture()}) {
    if (picture) shown.histograms.push_back(luma_histogram(picture.pixels()));
  }
  return shown;
}

}  // namespace warpglass
