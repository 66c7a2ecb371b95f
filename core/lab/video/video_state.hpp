#pragma once

#include "core/lab/operation_display.hpp"
#include "core/run/chains/clip_run.hpp"

namespace warpglass {

// One processor's way through a playing clip.
struct Lane {
  Image frame{};
  FrameTime time{};
  std::shared_ptr<const ShownResult> shown{};  // the selected stage, on that frame
  std::size_t frames = 0;
  std::size_t dropped = 0;
  double rate = 0;  // frames per second, of late
  // Running averages for one frame.
  double decode_us = 0;
  double upload_us = 0;
  std::vector<double> kernel_us{};
  double download_us = 0;
  std::optional<Failure> failure{};
};

struct VideoState {
  bool loops = true;
  bool races = false;
  bool running = false;  // for a camera, whether it is on
  // The chosen back end's, then in a race the CPU's. Empty while the clip stands still.
  std::vector<Lane> lanes{};
  std::size_t drawn = 0;  // of the first lane's frames, those that reached the window
  SampledVerdict verdict{};
  std::optional<double> sought{};  // while that frame is being looked for

  [[nodiscard]] const Lane* on_show() const {
    return !lanes.empty() && lanes[0].shown ? lanes.data() : nullptr;
  }
};

}  // namespace warpglass
