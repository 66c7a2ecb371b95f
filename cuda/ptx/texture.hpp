#pragma once

#include <array>
#include <cstdint>

namespace warpglass::ptx {

// A texture object. The enumerations have the values of CUDA's own.
struct Texture {
  enum class Format : std::uint8_t { is_signed, is_unsigned, is_float };
  enum class Edge : std::uint8_t { wrap, clamp, mirror, border };

  std::uint64_t address = 0;
  std::array<std::size_t, 3> size{1, 1, 1};
  std::size_t pitch = 0;
  unsigned channels = 1;
  unsigned channel_bytes = 4;
  Format format = Format::is_float;
  std::array<Edge, 3> edges{Edge::clamp, Edge::clamp, Edge::clamp};
  std::array<float, 4> border{};
  bool filtered = false;
  bool normalised_values = false;
  bool normalised_coordinates = false;

  [[nodiscard]] std::size_t bytes() const {
    return (size[1] * size[2] - 1) * pitch + size[0] * channels * channel_bytes;
  }
};

}  // namespace warpglass::ptx
