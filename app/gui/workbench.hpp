#pragma once

#include "app/gui/panels/file_dialog.hpp"

namespace warpglass::gui {

// Lays the panels out in the window.
class Workbench {
 public:
  void draw(Frame& frame);

 private:
  FileDialog file_dialog_;
};

// Type and spacing grow with the window, so that a projector's picture is readable from the back row.
float scale_for(Size window);

}  // namespace warpglass::gui
