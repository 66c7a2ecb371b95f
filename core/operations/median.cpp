#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

// The median is the largest value that more than half the window reaches; this finds it bit by bit.
std::uint8_t middle_of(const std::array<std::uint8_t, 32>& window, int count) {
  unsigned median = 0;
  for (unsigned bit = 128; bit != 0; bit /= 2) {
    const auto trial = static_cast<std::uint8_t>(median | bit);
    std::uint8_t reaching = 0;
    for (const std::uint8_t value : window) reaching += value >= trial ? 1 : 0;  // unused places hold 0
    median |= reaching > count / 2 ? bit : 0;
  }
  return static_cast<std::uint8_t>(median);
}

void median(Launcher& host, const Work& work) {
  const int radius = radius_of(work);
  Pixel* out = output_of(work).data();
  std::array<std::array<std::uint8_t, 32>, 4> windows{};
  for (int y = 0; y < work.height; ++y) {
    host.stop_if_cancelled();
    for (int x = 0; x < work.width; ++x) {
      int count = 0;
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx, ++count) {
          const Pixel p = input_at(work, x + dx, y + dy);
          for (int c = 0; c < 4; ++c) windows[c][count] = p.*all_channels[c];
        }
      }
      *out++ = {middle_of(windows[0], count), middle_of(windows[1], count), middle_of(windows[2], count),
                middle_of(windows[3], count)};
    }
  }
}

const bool has_median = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "median",
      .summary = "The middle value of each neighbourhood: removes specks, keeps edges.",
      .definition =
          "each of the four channels becomes the middle value of the pixels up to radius away in x and y. Outside the picture, the nearest pixel counts.",
      .order = 50,
      .parameters = {{"radius", "1 for a 3 x 3 window, 2 for 5 x 5", 1, 2, true,
                      [](const Settings&) { return 1.0; }}},
      .reference = median,
      .reach = radius_of};
});

}  // namespace
}  // namespace warpglass
