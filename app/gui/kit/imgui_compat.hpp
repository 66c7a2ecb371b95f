// The one place that knows which version of Dear ImGui this is.
#pragma once

#include <imgui.h>

#include <vector>

#include "core/base/geometry.hpp"

struct GLFWwindow;

namespace warpglass::gui {

struct KeyPress {
  int key = 0;  // GLFW's codes, which no ImGui version changes, by the user's layout
  int modifiers = 0;
  bool operator==(const KeyPress&) const = default;
};

namespace compat {

// Owns the ImGui context and its back ends, for one window whose GL context is current.
class ImGuiSession {
 public:
  explicit ImGuiSession(GLFWwindow* window);
  ImGuiSession(const ImGuiSession&) = delete;
  ImGuiSession& operator=(const ImGuiSession&) = delete;
  ~ImGuiSession();
};

// Returns the keys pressed for this frame. All layout is in the framebuffer's pixels, which keeps type sharp
// where Wayland measures the window in larger units.
std::vector<KeyPress> begin_frame(Size window, Size framebuffer);
void draw_frame();
// Whether any input is waiting for a frame.
bool input_pending();

void upload_fonts();
void push_font(ImFont* font, float size);

}  // namespace compat
}  // namespace warpglass::gui
