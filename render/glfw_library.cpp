#include "render/glfw_library.hpp"

#include <GLFW/glfw3.h>

#include "core/base/environment.hpp"
#include "core/base/failure.hpp"

namespace warpglass::render {
namespace {

int users = 0;

}  // namespace

GlfwLibrary::GlfwLibrary() {
  if (environment("DISPLAY").empty() && environment("WAYLAND_DISPLAY").empty())
    fail(Cause::unavailable, "there is no display (DISPLAY is not set).");
#ifdef GLFW_PLATFORM
  // GLFW would try Wayland first, whose library prints an error.
  if (environment("WAYLAND_DISPLAY").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) fail(Cause::unavailable, "the display did not open ({}).", last_error());
  glfwDefaultWindowHints();
  ++users;
}

GlfwLibrary::~GlfwLibrary() {
  if (--users == 0) glfwTerminate();
}

const char* GlfwLibrary::last_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

}  // namespace warpglass::render
