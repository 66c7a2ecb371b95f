// A job's buffers, as the plain references read them.
#pragma once

#include <algorithm>
#include <array>

#include "core/model/image.hpp"
#include "core/model/operation.hpp"

namespace warpglass {

inline int luma(Pixel p) { return (299 * p.r + 587 * p.g + 114 * p.b) / 1000; }

// In the channel where it is largest.
inline int difference(Pixel a, Pixel b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

inline std::span<const Pixel> input_of(const Work& work) {
  return {static_cast<const Pixel*>(work.input), work.size().pixels()};
}
inline std::span<Pixel> output_of(const Work& work) {
  return {static_cast<Pixel*>(work.output), work.size().pixels()};
}

// Borders repeat the edge pixel.
inline Pixel input_at(const Work& work, int x, int y) {
  return static_cast<const Pixel*>(
      work.input)[std::clamp(y, 0, work.height - 1) * work.width + std::clamp(x, 0, work.width - 1)];
}

inline Pixel gray_with_alpha_of(Pixel source, int level) {
  const auto value = static_cast<std::uint8_t>(level);
  return {value, value, value, source.a};
}

inline constexpr std::array all_channels{&Pixel::r, &Pixel::g, &Pixel::b, &Pixel::a};

using Histogram = std::array<std::size_t, 256>;

inline Histogram luma_histogram(std::span<const Pixel> pixels) {
  Histogram counts{};
  for (const Pixel p : pixels) ++counts[luma(p)];
  return counts;
}

// round(255 * share of the pixels that are at most as bright), for each luma.
inline std::array<std::uint8_t, 256> equalized_levels(const Histogram& counts, std::size_t pixels) {
  std::array<std::uint8_t, 256> levels{};
  std::size_t at_most = 0;
  for (std::size_t bin = 0; bin < levels.size(); ++bin) {
    at_most += counts[bin];
    levels[bin] = static_cast<std::uint8_t>((255 * at_most + pixels / 2) / pixels);
  }
  return levels;
}

}  // namespace warpglass
