#pragma once

#include <cstddef>
#include <cstdint>

namespace warpglass {

inline constexpr int max_picture_side = 65'535;

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::size_t pixels() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  [[nodiscard]] constexpr std::size_t bytes() const { return pixels() * 4; }
  bool operator==(const Size&) const = default;
};

// The shape of a block or a grid.
struct Dim3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;

  // A double, because a requested grid can hold more threads than 64 bits count.
  [[nodiscard]] constexpr double count() const { return static_cast<double>(x) * y * z; }
  bool operator==(const Dim3&) const = default;
};

// Blocks and threads are numbered along x first, then y, then z.
constexpr Dim3 index_in(Dim3 shape, std::size_t number) {
  const std::size_t row = number / shape.x;
  return {static_cast<unsigned>(number % shape.x), static_cast<unsigned>(row % shape.y),
          static_cast<unsigned>(row / shape.y)};
}

constexpr unsigned number_in(Dim3 shape, Dim3 index) {
  return (index.z * shape.y + index.y) * shape.x + index.x;
}

struct PixelAt {
  int x = 0;
  int y = 0;

  bool operator==(const PixelAt&) const = default;
};

inline constexpr unsigned warp_size = 32;

}  // namespace warpglass
