// The values of arrays that no file gives: waves, so that a heat map has a shape, and noise on top of them.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace warpglass {

// Calls store(index, value) with values between 0 and 1.
template <class Store>
void seed_values(std::size_t count, std::size_t columns, unsigned seed, Store store) {
  const auto wave = [seed](std::size_t at, std::size_t length, double turns) {
    return static_cast<float>(
        std::sin((turns + 1.3 * seed) * static_cast<double>(at) / static_cast<double>(length) + seed));
  };
  std::vector<float> slow(columns);
  std::vector<float> fast(columns);
  for (std::size_t x = 0; x < columns; ++x) {
    slow[x] = wave(x, columns, 5);
    fast[x] = wave(x, columns, 16);
  }
  const std::size_t rows = (count + columns - 1) / columns;
  for (std::size_t y = 0, index = 0; y < rows; ++y) {
    const float of_slow = 0.22F * wave(y, rows, 6);
    const float of_fast = 0.14F * wave(y, rows, 13);
    for (std::size_t x = 0; x < columns && index < count; ++x, ++index) {
      unsigned bits = (static_cast<unsigned>(index) + (seed << 28U)) * 2'654'435'761U;
      bits = (bits ^ bits >> 15U) * 2'246'822'519U;
      const float noise = static_cast<float>((bits ^ bits >> 13U) >> 8U) * 0x1p-24F;
      store(index, 0.365F + of_slow * slow[x] + of_fast * fast[x] + 0.27F * noise);
    }
  }
}

}  // namespace warpglass
