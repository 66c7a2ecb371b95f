#include <cmath>

#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

void sobel(Launcher& host, const Work& work) {
  Pixel* out = output_of(work).data();
  for (int y = 0; y < work.height; ++y) {
    host.stop_if_cancelled();
    for (int x = 0; x < work.width; ++x) {
      const auto at = [&](int dx, int dy) { return luma(input_at(work, x + dx, y + dy)); };
      const int gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
      const int gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
      *out++ = gray_with_alpha_of(input_at(work, x, y),
                                  static_cast<int>(std::min(255.0, std::sqrt(gx * gx + gy * gy) + .5)));
    }
  }
}

const bool has_sobel = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "sobel",
      .summary = "Edges: how steeply the brightness changes.",
      .definition =
          "luma is (299 * red + 587 * green + 114 * blue) / 1000. gx is its right column minus its left, weighted 1, 2, 1, and gy the same for rows. Red, green and blue become min(255, round(hypot(gx, gy))). Alpha stays. Outside the picture, the nearest pixel counts.",
      .order = 40,
      .comparison = {1, "A fast square root rounds differently."},
      .reference = sobel,
      .reach = [](const Work&) { return 1; }};
});

}  // namespace
}  // namespace warpglass
