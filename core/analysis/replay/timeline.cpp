#include "core/analysis/replay/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {

Canvas paint_timeline(const Replay& replay, const TimelineRange& range, Size size, Pixel background) {
  struct Sum {
    float r, g, b, cover;
  };
  std::vector<Sum> sums(size.pixels());
  const double across = size.width / (range.to_ns - range.from_ns);
  const double row_height = size.height / (range.last_row - range.first_row);
  const double lane_height =
      (row_height - (row_height >= 5 ? std::max(1.0, row_height / 16) : 0)) / replay.lanes();
  const auto covered = [](int pixel, double from, double to) {
    return static_cast<float>(std::min(to, pixel + 1.0) - std::max(from, static_cast<double>(pixel)));
  };
  for (std::size_t i = 0; i < replay.runs().size(); ++i) {
    const BlockRun& run = replay.runs()[i];
    double left = (run.start - range.from_ns) * across;
    double right = (std::max(run.end, run.start + 1) - range.from_ns) * across;
    double top = (run.sm - range.first_row) * row_height + replay.lane_of(i) * lane_height;
    // A hairline keeps a block apart from the next in its lane.
    if (right - left >= 4) right -= 1;
    const double bottom = std::min<double>(top + lane_height - (lane_height >= 4 ? 1 : 0), size.height);
    left = std::max(left, 0.0);
    right = std::min<double>(right, size.width);
    top = std::max(top, 0.0);
    if (left >= right || top >= bottom) continue;
    const Pixel colour = replay.colour_of(i);
    for (int y = static_cast<int>(top); y < bottom; ++y) {
      for (int x = static_cast<int>(left); x < right; ++x) {
        const float cover = covered(y, top, bottom) * covered(x, left, right);
        Sum& sum = sums[Size{size.width, y}.pixels() + static_cast<std::size_t>(x)];
        sum = {sum.r + cover * colour.r, sum.g + cover * colour.g, sum.b + cover * colour.b,
               sum.cover + cover};
      }
    }
  }
  // Each kept block also represents those that were not kept.
  const auto every = static_cast<float>(lane_height < 1 ? std::sqrt(replay.trace().schedule.every) : 1);
  Canvas canvas(size);
  std::ranges::transform(sums, canvas.data(), [&](const Sum& sum) {
    if (sum.cover <= 0) return background;
    const auto mean = [&](float total) {
      return static_cast<std::uint8_t>(std::min(total / sum.cover, 255.0f));
    };
    return mixed(background, {mean(sum.r), mean(sum.g), mean(sum.b), 255},
                 static_cast<unsigned>(256 * std::pow(std::min(sum.cover * every, 1.0f), 0.75f)));
  });
  return canvas;
}

}  // namespace warpglass
