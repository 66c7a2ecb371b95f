#include "render/picture_painter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace warpglass::render {
namespace {

// Brightness rises all the way, so the map reads the same to colour-blind eyes.
constexpr std::array<Colour, 5> difference_map{{{0.02f, 0.02f, 0.07f},
                                                {0.3f, 0.09f, 0.48f},
                                                {0.72f, 0.21f, 0.45f},
                                                {0.98f, 0.55f, 0.3f},
                                                {1, 0.97f, 0.72f}}};

}  // namespace

Colour difference_colour(float share) {
  const float place = std::clamp(share, 0.0f, 0.9999f) * (difference_map.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = std::lerp(difference_map[below][i], difference_map[below + 1][i], place - std::floor(place));
  }
  return colour;
}

GLuint PicturePainter::program_for(const Pane& pane) {
  const int taps = pane.zoom >= 2 ? 0 : static_cast<int>(std::clamp(0.5 / pane.zoom + 0.6, 1.0, 4.0));
  const std::string defines =
      fmt::format("#define TAPS {}\n#define DIFFERENCE {}\n#define POISON {}\n#define IN_BUFFER {:d}", taps,
                  pane.minus != nullptr, pane.poison.has_value(), pane.picture->is_buffer());
  Program& program = programs_[defines];
  if (program.id() == 0) program = link_program("shaders/picture.vert", "shaders/picture.frag", defines);
  return program.id();
}

void PicturePainter::paint(const Pane& pane, const PaneColours& colours, Size framebuffer) {
  const Size size = pane.picture->size();
  const auto within = [](double value, int low, int high) {
    return static_cast<int>(std::clamp<double>(std::round(value), low, std::max(low, high)));
  };
  const int left = within(pane.origin_x, pane.left, pane.right);
  const int top = within(pane.origin_y, pane.top, pane.bottom);
  // A sliver of a picture still gets one pixel.
  const int right = within(pane.origin_x + std::max(1.0, size.width * pane.zoom), pane.left, pane.right);
  const int bottom = within(pane.origin_y + std::max(1.0, size.height * pane.zoom), pane.top, pane.bottom);
  if (right <= left || bottom <= top) return;

  glViewport(left, framebuffer.height - bottom, right - left, bottom - top);
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
  const GLuint program = program_for(pane);
  glUseProgram(program);
  const auto at = [&](const char* name) { return glGetUniformLocation(program, name); };
  // Worked out in doubles: at high zoom the origin lies millions of pixels off the screen.
  const auto picture_x = [&](int x) { return static_cast<float>((x - pane.origin_x) / pane.zoom); };
  const auto picture_y = [&](int y) { return static_cast<float>((y - pane.origin_y) / pane.zoom); };
  glUniform4f(at("view"), picture_x(left), picture_y(top), picture_x(right), picture_y(bottom));
  glUniform1f(at("zoom"), static_cast<float>(pane.zoom));
  glUniform2i(at("size"), size.width, size.height);
  glUniform1i(at("picture"), 0);
  glUniform1i(at("other"), 1);
  const Pixel poison = pane.poison.value_or(Pixel{});
  glUniform4i(at("poison"), poison.r, poison.g, poison.b, poison.a);
  glUniform3fv(at("checker_light"), 1, colours.checker_light.data());
  glUniform3fv(at("checker_dark"), 1, colours.checker_dark.data());
  glUniform3fv(at("hatch"), 1, colours.hatch.data());
  glUniform3fv(at("difference_map"), difference_map.size(), difference_map[0].data());

  glActiveTexture(GL_TEXTURE1);
  if (pane.minus != nullptr) pane.minus->bind();
  glActiveTexture(GL_TEXTURE0);
  pane.picture->bind();
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace warpglass::render
