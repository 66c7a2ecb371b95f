#include <vector>

#include "core/operations/gaussian.hpp"
#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

// Down, then across, with nothing rounded in between.
void blur(Launcher& host, const Work& work) {
  const Gaussian gaussian(work);
  const int radius = gaussian.radius;
  std::vector<std::array<float, 4>> line(work.width + 2 * radius);
  for (int y = 0; y < work.height; ++y) {
    host.stop_if_cancelled();
    for (int x = -radius; x < work.width + radius; ++x) {
      std::array<float, 4> sum{};
      for (int d = -radius; d <= radius; ++d) {
        const Pixel p = input_at(work, x, y + d);
        const float weight = gaussian.weights[radius + d];
        sum = {sum[0] + weight * p.r, sum[1] + weight * p.g, sum[2] + weight * p.b, sum[3] + weight * p.a};
      }
      line[x + radius] = sum;
    }
    for (int x = 0; x < work.width; ++x) {
      std::array<float, 4> sum{.5f, .5f, .5f, .5f};  // so that truncation rounds
      for (int tap = 0; tap < gaussian.taps(); ++tap) {
        for (int c = 0; c < 4; ++c) sum[c] += gaussian.weights[tap] * line[x + tap][c];
      }
      for (int c = 0; c < 4; ++c)
        output_of(work)[y * work.width + x].*all_channels[c] = static_cast<std::uint8_t>(sum[c]);
    }
  }
}

const bool has_blur = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "blur",
      .summary = "A Gaussian average of each pixel's neighbours.",
      .definition =
          "each of the four channels becomes a weighted mean of the pixels up to radius away in x and y, rounded. A weight is exp(-(dx * dx + dy * dy) / (2 * sigma * sigma)). Outside the picture, the nearest pixel counts.",
      .order = 30,
      .parameters = {{"radius", "Pixels on each side of the centre", 1, Gaussian::largest_radius, true,
                      [](const Settings&) { return 4.0; }},
                     {"sigma", "The Gaussian's width; half the radius unless set", 0.1, 64, false,
                      [](const Settings& set) { return set.at("radius") / 2; }}},
      .comparison = {1, "Adding in a different order changes the rounding."},
      .reference = blur,
      .reach = radius_of};
});

}  // namespace
}  // namespace warpglass
