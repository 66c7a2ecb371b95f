#pragma once

namespace warpglass::render {

// Keeps GLFW started while any of these lives. Only for the main thread.
class GlfwLibrary {
 public:
  // Fails with the reason, worded to follow "because".
  GlfwLibrary();
  GlfwLibrary(const GlfwLibrary&) = delete;
  GlfwLibrary& operator=(const GlfwLibrary&) = delete;
  ~GlfwLibrary();

  static const char* last_error();
};

}  // namespace warpglass::render
