#pragma once

#include <optional>

#include "core/analysis/replay/replay_painter.hpp"
#include "core/analysis/replay/timeline.hpp"
#include "core/lab/snapshot.hpp"
#include "render/gl_objects.hpp"

namespace warpglass::gui {

// The state of the replay that the stage and the timeline share, and their two textures.
class Player {
 public:
  // Follows the lab's trace, and moves the playhead on. Call once a frame.
  void update(const Snapshot& lab, double seconds);
  // Null while there is nothing to play.
  [[nodiscard]] const Replay* replay() const { return replay_ ? &*replay_ : nullptr; }

  void toggle();
  // Pauses, at the next or the previous moment at which a block starts or ends.
  void step(int direction);
  void colour_by(ColourBy wanted);

  const ReplayPictures& pictures_for(const Result& result);
  const render::Texture& picture(const ReplayPictures& pictures, const Viewport& view);
  const render::Texture& timeline(Size size, Pixel background);

  double now_ns = 0;
  bool playing = true;
  double speed = 1;
  TimelineRange range;
  ColourBy colouring = ColourBy::sm;
  // The block under the pointer: as both views show it, and as one of them finds it for the next frame.
  std::optional<std::uint32_t> lit;
  std::optional<std::uint32_t> pointed_at;

 private:
  std::optional<Replay> replay_;
  double rest_seconds_ = 0;
  ReplayPictures pictures_;
  std::uint64_t pictures_of_ = 0;  // the outputs' identity
  ReplayPainter painter_;
  std::vector<Pixel> canvas_;
  render::Texture picture_;
  render::Texture timeline_;
  // What the textures show; empty when they must be drawn again.
  std::optional<std::tuple<Viewport, double, std::optional<std::uint32_t>, std::uint64_t>> painted_;
  std::optional<std::tuple<TimelineRange, Size, Pixel>> charted_;
};

}  // namespace warpglass::gui
