#pragma once

#include <optional>
#include <string>

#include "app/gui/kit/rect.hpp"

namespace warpglass::gui {

struct SliderSpec {
  const char* name = "";
  double min = 0;
  double max = 1;
  bool whole = true;
  // A logarithmic track, whose knob catches on powers of two.
  bool doubling = false;
  bool enabled = true;
  // Drawn muted: the value is the program's choice until the user moves it.
  bool automatic = false;
  bool unlimited = false;  // a typed value may lie before the track too
  float label_width = 0;   // if the usual is too little
};

struct SliderChange {
  // A typed value may lie beyond the track, so that the real limit can be explained.
  std::optional<double> value;
  std::string error;
};

// A label, a track and a field for typed entry, in one row.
SliderChange slider(Rect row, const SliderSpec& spec, double value);

}  // namespace warpglass::gui
