#pragma once

#include "core/analysis/replay/replay.hpp"

namespace warpglass {

// The part of a picture that a canvas shows.
struct Viewport {
  Size canvas;
  double left = 0;  // in picture pixels
  double top = 0;
  double pixels_apart = 1;

  bool operator==(const Viewport&) const = default;
};

// The pictures that a replay uncovers. The output is empty where there is none to show.
struct ReplayPictures {
  Image input;
  Image output;
  Pixel poison{};
};

// Draws a moment of a replay, for the window and for animations. Looking the picture up is the slow part,
// so that is kept until the view changes.
class ReplayPainter {
 public:
  // The size of what is on show at that moment: the output's in a launch that writes it, else the input's.
  static Size size_at(const Replay& replay, const ReplayPictures& pictures, double ns);

  void paint(const Replay& replay, const ReplayPictures& pictures, const Viewport& view, double ns,
             std::optional<std::uint32_t> lit, std::span<Pixel> canvas);

 private:
  struct Cell {
    Pixel before;  // its alpha is set on a block's edge
    Pixel after;
    Owner owner;
  };

  void look_up(const Image& layer, const Image& before, const Image& after, Pixel poison,
               const Viewport& view);

  std::vector<Cell> cells_;
  std::array<std::uint64_t, 3> looked_up_{};  // the identities of the layer and the pictures
  Viewport view_;
};

}  // namespace warpglass
