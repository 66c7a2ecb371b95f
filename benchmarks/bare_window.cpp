// The floor under a frame's time: a 1600x900 window that only clears and swaps.
#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include "app/gui/native_window.hpp"
#include "core/base/failure.hpp"
#include "core/base/timing.hpp"

int main() {
  using namespace warpglass;
  const auto failure = attempt([] {
    const gui::NativeWindow window(Size{1600, 900});
    glfwSwapInterval(0);
    const Samples frames = collect(Effort::exactly(300), [&] {
      return clock_us([&] {
        glfwPollEvents();
        glClear(GL_COLOR_BUFFER_BIT);
        glfwSwapBuffers(window.handle());
        glFinish();
      });
    });
    fmt::print("an empty window: median {:.2f} ms\n", median(frames) / 1e3);
  });
  if (failure) std::fputs(failure->what(), stderr);
  return failure ? 3 : 0;
}
