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

}  // namespace warpglass::gui
