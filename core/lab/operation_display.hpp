// What the window draws of an operation, besides its outputs.
#pragma once

#include "core/run/result.hpp"

namespace warpglass {

struct OperationDisplay {
  bool histograms = false;  // of luma
  bool plane = false;       // dragging and scrolling change the settings `x`, `y` and `zoom`
  // For one that finds the area under a curve from 0 to 1, in `n` strips.
  double (*curve)(double) = nullptr;
  bool melts = false;  // the window goes on with further `steps`, from the last result
  const char* between_inputs = "×";
};

OperationDisplay display_of(const Operation& operation);

struct ShownResult : Result {
  // Of the input, then of the output if that is a picture. Empty unless the display has them.
  std::vector<Histogram> histograms{};
  std::vector<ArrayView> arrays{};  // as array_views_of() gives them
};

// It reads every pixel, so it belongs on a background thread.
ShownResult prepare_to_show(Result result);

}  // namespace warpglass
