#pragma once

#include "app/gui/frame.hpp"

namespace warpglass::gui {

struct Shortcut {
  const char* keys;
  const char* what;
  int key = -1;  // none for a mouse gesture, which its panel handles
  int modifiers = 0;
  void (*act)(Frame&) = nullptr;
};

std::span<const Shortcut> shortcuts();
void handle_shortcuts(Frame& frame);
void copy_as_command(Frame& frame);

}  // namespace warpglass::gui
