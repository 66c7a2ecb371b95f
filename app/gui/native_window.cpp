#include "app/gui/native_window.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/failure.hpp"

namespace warpglass::gui {
namespace {

Size default_size() {
  Size size{1600, 900};
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    float scale = 1;
    Size room;
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
    const auto side = [&](int wanted, int most) {
      return std::min(static_cast<int>(static_cast<float>(wanted) * std::max(scale, 1.0f)), most);
    };
    if (room.pixels() > 0) size = {side(size.width, room.width), side(size.height, room.height)};
  }
  return size;
}

NativeWindow& owner_of(GLFWwindow* window) {
  return *static_cast<NativeWindow*>(glfwGetWindowUserPointer(window));
}

}  // namespace

NativeWindow::NativeWindow(std::optional<Size> size) : window_(nullptr, glfwDestroyWindow) {
  const Size wanted = size.value_or(default_size());
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warpglass");
  window_.reset(glfwCreateWindow(wanted.width, wanted.height, "Warpglass", nullptr, nullptr));
  if (!window_)
    fail(Cause::unavailable, "this display has no OpenGL 3.3 ({}).", render::GlfwLibrary::last_error());
  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) fail(Cause::unavailable, "OpenGL's functions did not load.");

  glfwSetWindowSizeLimits(handle(), 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(handle(), this);
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) owner_of(window).dropped_ = paths[0];
  });
  glfwSetWindowRefreshCallback(handle(), [](GLFWwindow* window) { owner_of(window).damaged_ = true; });
  glfwSetFramebufferSizeCallback(handle(), [](GLFWwindow* window, int width, int height) {
    owner_of(window).framebuffer_size_ = {width, height};
    owner_of(window).damaged_ = true;
  });
  glfwSetWindowSizeCallback(
      handle(), [](GLFWwindow* window, int width, int height) { owner_of(window).size_ = {width, height}; });
  glfwSetWindowIconifyCallback(
      handle(), [](GLFWwindow* window, int minimised) { owner_of(window).minimised_ = minimised != 0; });
  glfwGetWindowSize(handle(), &size_.width, &size_.height);
  glfwGetFramebufferSize(handle(), &framebuffer_size_.width, &framebuffer_size_.height);
}

std::optional<std::string> NativeWindow::take_dropped_file() { return std::exchange(dropped_, std::nullopt); }

bool NativeWindow::take_damage() { return std::exchange(damaged_, false); }

}  // namespace warpglass::gui
