// 16-bit floats, by their bits.
#pragma once

#include <bit>
#include <cstdint>

namespace warpglass {

inline float from_half(std::uint16_t bits) {
  const std::uint32_t size = (bits & 0x7FFFU) << 13U;
  // The factor moves the exponent, and normalises a denormal.
  const float value = size >= 0x0F80'0000U ? std::bit_cast<float>(size | 0x7F80'0000U)
                                           : std::bit_cast<float>(size) * 0x1p112F;
  return (bits & 0x8000U) != 0 ? -value : value;
}

// The nearest, with ties to even.
inline std::uint16_t to_half(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const double size = value < 0 ? -value : value;
  std::uint64_t half = size >= 65'520 ? 0x7C00 : 0x7E00;
  if (size < 0x1p-14) {
    half = std::bit_cast<std::uint64_t>(size + 0x1p28) & 0x7FFU;
  } else if (size < 65'520) {
    const std::uint64_t moved = std::bit_cast<std::uint64_t>(size) - (std::uint64_t{1008} << 52U);
    half = (moved + (std::uint64_t{1} << 41U) - 1 + (moved >> 42U & 1U)) >> 42U;
  }
  return static_cast<std::uint16_t>((bits >> 48U & 0x8000U) | half);
}

}  // namespace warpglass
