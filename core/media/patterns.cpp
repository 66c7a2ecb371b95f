#include "core/media/patterns.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "core/media/sample_scene.hpp"

namespace warpglass {

const char* pattern_name(Pattern pattern) {
  return std::array{"sample", "noise", "flat", "moving"}[static_cast<std::size_t>(pattern)];
}

Image render_pattern(Pattern pattern, Size size, const Progress& progress) {
  if (pattern == Pattern::sample) return render_sample(size, progress);
  Canvas canvas(size);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same picture every time
  for (Pixel& pixel : canvas.pixels()) {
    pixel = pattern == Pattern::flat
                ? Pixel{70, 130, 180, 255}
                : std::bit_cast<Pixel>(static_cast<std::uint32_t>(random()) | 0xFF000000);
  }
  return Image(std::move(canvas));
}

}  // namespace warpglass
