#pragma once

#include <functional>

#include "core/base/files.hpp"
#include "core/base/progress.hpp"
#include "core/model/image.hpp"

namespace warpglass {

// An opaque animation that loops. Frames are drawn when asked for, so that only two are ever held.
struct Animation {
  int frames = 1;
  int hundredths_a_frame = 5;
  int hundredths_at_end = 100;
  std::function<Canvas(int frame)> draw;

  [[nodiscard]] int delay_of(int frame) const {
    return frame + 1 == frames ? hundredths_at_end : hundredths_a_frame;
  }
};

void encode_gif(const Animation& animation, OutputFile& file, const Progress& progress);
void encode_animated_png(const Animation& animation, OutputFile& file, const Progress& progress);

}  // namespace warpglass
