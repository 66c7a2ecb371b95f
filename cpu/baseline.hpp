#pragma once

#include <cstdint>

#include "core/launcher.hpp"
#include "core/parallel.hpp"

namespace warpglass {

// Pixels as 32-bit words, red in the lowest byte.
inline const std::uint32_t* input_row(const Work& work, int y) {
  return static_cast<const std::uint32_t*>(work.input) + Size{work.width, y}.pixels();
}

inline std::uint32_t* output_row(const Work& work, int y) {
  return static_cast<std::uint32_t*>(work.output) + Size{work.width, y}.pixels();
}

// `path` ends in OP/simd.cpp.
bool register_simd(const char* path, const char* lesson, HostCode run) noexcept;

}  // namespace warpglass
