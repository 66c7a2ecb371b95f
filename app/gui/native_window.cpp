#include "app/gui/native_window.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

constexpr Size least_size{640, 400};

bool is_wayland() {
#ifdef GLFW_PLATFORM_WAYLAND
  return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
  return false;
#endif
}

std::span<GLFWmonitor*> all_monitors() {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  return {monitors, static_cast<std::size_t>(count)};
}

Size default_size(std::optional<Size> remembered) {
  Size size = remembered.value_or(Size{1600, 900});
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    float scale = 1;
    Size room;
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    scale = std::max(scale, 1.0f);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
    // Wayland scales the window itself, yet gives the room in pixels.
    const float growth = is_wayland() || remembered ? 1 : scale;
    const float unit = is_wayland() ? scale : 1;
    const auto side = [&](int wanted, int most) {
      return static_cast<int>(std::min(static_cast<float>(wanted) * growth, static_cast<float>(most) / unit));
    };
    if (room.pixels() > 0) size = {side(size.width, room.width), side(size.height, room.height)};
  }
  return {std::max(size.width, least_size.width), std::max(size.height, least_size.height)};
}

GLFWmonitor* monitor_at(PixelAt point) {
  for (GLFWmonitor* monitor : all_monitors()) {
    PixelAt corner;
    glfwGetMonitorPos(monitor, &corner.x, &corner.y);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (mode != nullptr && point.x >= corner.x && point.y >= corner.y && point.x < corner.x + mode->width &&
        point.y < corner.y + mode->height)
      return monitor;
  }
  return glfwGetPrimaryMonitor();
}

NativeWindow& owner_of(GLFWwindow* window) {
  return *static_cast<NativeWindow*>(glfwGetWindowUserPointer(window));
}

}  // namespace

std::vector<std::string> monitor_names() {
  std::vector<std::string> names;
  for (GLFWmonitor* monitor : all_monitors()) {
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    names.push_back(fmt::format("{}: {}, {}", names.size() + 1, printable(glfwGetMonitorName(monitor)),
                                mode != nullptr ? size_text({mode->width, mode->height}) : "off"));
  }
  return names;
}

NativeWindow::NativeWindow(std::optional<Size> size, std::optional<Size> remembered)
    : window_(nullptr, glfwDestroyWindow) {
  const Size wanted = size.value_or(default_size(remembered));
  // A projector keeps its picture while the lecturer works on the other screen.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "warpglass");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "warpglass");
#endif
  // Compute shaders need 4.3, and NVIDIA's driver gives no later version than the one asked for.
  for (const int major : {4, 3}) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    window_.reset(glfwCreateWindow(wanted.width, wanted.height, "Warpglass", nullptr, nullptr));
    if (window_) break;
  }
  if (!window_)
    fail(Cause::unavailable, "this display has no OpenGL 3.3 ({}).", render::GlfwLibrary::last_error());
  glfwMakeContextCurrent(handle());
  if (gladLoadGL(glfwGetProcAddress) == 0) fail(Cause::unavailable, "OpenGL's functions did not load.");

  glfwSetWindowSizeLimits(handle(), least_size.width, least_size.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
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
  glfwGetWindowContentScale(handle(), &display_scale_, nullptr);
  // Type follows the window's size in pixels, so that has to follow the display's scale.
  glfwSetWindowContentScaleCallback(handle(), [](GLFWwindow* window, float scale, float /*down*/) {
    NativeWindow& self = owner_of(window);
    const float growth = scale / std::exchange(self.display_scale_, scale);
    const auto grown = [&](int side) { return static_cast<int>(static_cast<float>(side) * growth); };
    if (!self.fills_screen() && !is_wayland())
      glfwSetWindowSize(window, grown(self.size_.width), grown(self.size_.height));
  });
  glfwGetWindowSize(handle(), &size_.width, &size_.height);
  glfwGetFramebufferSize(handle(), &framebuffer_size_.width, &framebuffer_size_.height);
}

void NativeWindow::fill_screen(bool wanted, int monitor_number) {
  if (wanted == fills_screen()) return;
  if (const auto before = std::exchange(before_full_screen_, std::nullopt)) {
    const auto [corner, size] = *before;
    glfwSetWindowMonitor(handle(), nullptr, corner.x, corner.y, size.width, size.height, GLFW_DONT_CARE);
    return;
  }
  PixelAt corner;
  if (!is_wayland()) glfwGetWindowPos(handle(), &corner.x, &corner.y);
  before_full_screen_ = {corner, size_};
  GLFWmonitor* monitor = monitor_at({corner.x + size_.width / 2, corner.y + size_.height / 2});
  const std::span<GLFWmonitor*> monitors = all_monitors();
  // Wayland does not say where a window is. A projector is the monitor that was plugged in last.
  if (is_wayland() && !monitors.empty()) monitor = monitors.back();
  if (monitor_number > 0 && std::cmp_less_equal(monitor_number, monitors.size()))
    monitor = monitors[static_cast<std::size_t>(monitor_number - 1)];
  if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr)
    glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

std::optional<std::string> NativeWindow::take_dropped_file() { return std::exchange(dropped_, std::nullopt); }

bool NativeWindow::take_damage() { return std::exchange(damaged_, false); }

}  // namespace warpglass::gui
