#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "render/gl_objects.hpp"

namespace warpglass::render {

using Colour = std::array<float, 3>;

// One picture drawn into one rectangle. Positions are in framebuffer pixels from the top left.
struct Pane {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  const Texture* picture = nullptr;
  // When set, the pane shows how far the picture is from this one.
  const Texture* minus = nullptr;
  // Pixels of this colour are hatched.
  std::optional<Pixel> poison{};
  double origin_x = 0;  // where the picture's top left corner is
  double origin_y = 0;
  double zoom = 1;  // framebuffer pixels to a picture pixel
};

struct PaneColours {
  Colour checker_light;
  Colour checker_dark;
  Colour hatch;
};

// The colour of a difference from 0 to 1, for its legend. The shader has the same map.
Colour difference_colour(float share);

class PicturePainter {
 public:
  void paint(const Pane& pane, const PaneColours& colours, Size framebuffer);

 private:
  GLuint program_for(const Pane& pane);

  std::map<std::string, Program> programs_;
  VertexArray no_vertices_ = make_vertex_array();
};

}  // namespace warpglass::render
