#pragma once

#include <algorithm>
#include <cstdint>

#include "core/base/parallel.hpp"
#include "core/model/launcher.hpp"

namespace warpglass {

// Pixels as 32-bit words, red in the lowest byte. Rows beyond the picture repeat its edge.
inline const std::uint32_t* input_row(const Work& work, int y) {
  return static_cast<const std::uint32_t*>(work.input) +
         Size{work.width, std::clamp(y, 0, work.height - 1)}.pixels();
}

inline const std::uint8_t* input_bytes(const Work& work, int y) {
  return reinterpret_cast<const std::uint8_t*>(input_row(work, y));
}

// Fills `border` values before and after a line with copies of its first and last pixel.
template <class T>
void repeat_edges(T* line, std::size_t count, std::size_t border, std::size_t channels) {
  for (std::size_t i = 0; i < border; ++i) {
    (line - border)[i] = line[i % channels];
    line[count + i] = line[count - channels + i % channels];
  }
}

inline std::uint32_t* output_row(const Work& work, int y) {
  return static_cast<std::uint32_t*>(work.output) + Size{work.width, y}.pixels();
}

// For one core at a time: enough to be worth waking it.
inline constexpr std::size_t numbers_in_piece = 1U << 16U;

// `path` ends in OP/simd.cpp.
bool register_simd(const char* path, const char* lesson, HostCode run) noexcept;

}  // namespace warpglass
