#include "core/media/resample.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/parallel.hpp"

namespace warpglass {
namespace {

using Colour = float __attribute__((vector_size(16)));

struct Taps {
  int first = 0;
  std::vector<float> weights;
};

double catmull_rom(double offset) {
  const double t = std::abs(offset);
  if (t < 1) return (1.5 * t - 2.5) * t * t + 1;
  return t < 2 ? ((-0.5 * t + 2.5) * t - 4) * t + 2 : 0;
}

std::vector<Taps> taps_for_axis(int from, int to) {
  const double step = static_cast<double>(from) / to;
  const double stretch = std::max(step, 1.0);
  std::vector<Taps> all;
  for (int i = 0; i < to; ++i) {
    const double centre = (i + 0.5) * step - 0.5;
    Taps& taps = all.emplace_back();
    taps.first = std::max(0, static_cast<int>(std::ceil(centre - 2 * stretch)));
    const int last = std::min(from - 1, static_cast<int>(std::floor(centre + 2 * stretch)));
    float sum = 0;
    for (int at = taps.first; at <= last; ++at)
      sum += taps.weights.emplace_back(catmull_rom((at - centre) / stretch));
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

Pixel straightened(Colour sum) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(std::clamp(value + 0.5f, 0.0f, 255.0f));
  };
  if (sum[3] < 0.5f) return {};
  const Colour colour = sum / sum[3];
  return {byte(colour[0]), byte(colour[1]), byte(colour[2]), byte(sum[3])};
}

void blend_rows(const Image& source, const Taps& taps, std::vector<Colour>& line) {
  std::ranges::fill(line, Colour{});
  int y = taps.first;
  for (const float weight : taps.weights) {
    const Pixel* row = source.row(y++);
    for (std::size_t x = 0; x < line.size(); ++x) {
      const Pixel p = row[x];
      const Colour colour{static_cast<float>(p.r), static_cast<float>(p.g), static_cast<float>(p.b), 1};
      line[x] += colour * (weight * static_cast<float>(p.a));
    }
  }
}

}  // namespace

Image resample(const Image& source, Size size, const Progress& progress) {
  if (size == source.size()) return source;
  Canvas canvas(size);
  const std::vector<Taps> columns = taps_for_axis(source.size().width, size.width);
  const std::vector<Taps> rows = taps_for_axis(source.size().height, size.height);
  parallel_for(rows.size(), 16, [&](std::size_t first, std::size_t last) {
    progress.report(static_cast<double>(first), size.height);
    std::vector<Colour> line(static_cast<std::size_t>(source.size().width));
    for (std::size_t y = first; y < last; ++y) {
      blend_rows(source, rows[y], line);
      Pixel* out = canvas.row(static_cast<int>(y));
      for (const Taps& taps : columns) {
        Colour sum{};
        const Colour* in = line.data() + taps.first;
        for (const float weight : taps.weights) sum += *in++ * weight;
        *out++ = straightened(sum);
      }
    }
  });
  return Image(std::move(canvas));
}

}  // namespace warpglass
