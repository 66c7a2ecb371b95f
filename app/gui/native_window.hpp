#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/geometry.hpp"
#include "render/glfw_library.hpp"

struct GLFWwindow;

namespace warpglass::gui {

// Such as "2: HDMI-1, 1920 x 1080". Only while a window is open.
std::vector<std::string> monitor_names();

// The GLFW window, with a current OpenGL 3.3 context.
class NativeWindow {
 public:
  // Fails with the reason, worded to follow "because".
  explicit NativeWindow(std::optional<Size> size, std::optional<Size> remembered = {});
  NativeWindow(const NativeWindow&) = delete;
  NativeWindow& operator=(const NativeWindow&) = delete;
  ~NativeWindow() = default;

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  // Kept up by events. Asking the X server waits for it to finish the last frame, which doubles a frame's
  // time.
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Size framebuffer_size() const { return framebuffer_size_; }
  [[nodiscard]] bool minimised() const { return minimised_; }

  [[nodiscard]] bool fills_screen() const { return before_full_screen_.has_value(); }
  // On the monitor of that number, from 1. With zero, on the one that the window is on.
  void fill_screen(bool wanted, int monitor_number);

  // Each reports what has happened since it was last called.
  std::optional<std::string> take_dropped_file();
  bool take_damage();

 private:
  render::GlfwLibrary library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::optional<std::string> dropped_;
  Size size_;
  Size framebuffer_size_;
  std::optional<std::pair<PixelAt, Size>> before_full_screen_;
  float display_scale_ = 1;
  bool minimised_ = false;
  bool damaged_ = true;
};

}  // namespace warpglass::gui
