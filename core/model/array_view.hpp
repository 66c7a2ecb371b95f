// An array of numbers as a heat map.
#pragma once

#include <array>
#include <optional>

#include "core/model/image.hpp"

namespace warpglass {

class ArrayView {
 public:
  enum class Colours : std::uint8_t { values, temperatures };

  // It reads every cell, to find the range. Cells that hold `poison` were never written.
  ArrayView(Buffer of, Colours colours, std::optional<Pixel> poison = {});
  // With the range and the colours of another.
  ArrayView(Buffer of, const ArrayView& like, std::optional<Pixel> poison = {});

  Buffer buffer;
  Size size;  // a long row is wrapped
  std::size_t count;
  double low = 0;
  double high = 0;

  // Nothing if the cell was never written.
  [[nodiscard]] std::optional<double> value(std::size_t index) const;
  // Transparent beyond the last cell.
  [[nodiscard]] Pixel colour(std::size_t index) const;
  // From 0 for the lowest value to 1 for the highest.
  [[nodiscard]] Pixel colour_at(double share) const {
    return ramp_[static_cast<std::size_t>(share * 255 + 0.499)];
  }
  [[nodiscard]] Image picture() const;

 private:
  std::optional<Pixel> poison_;
  std::array<Pixel, 256> ramp_{};
};

// Whether an element has kept the poison that its buffer was filled with.
bool is_unwritten(const Buffer& buffer, std::size_t index, Pixel poison);

}  // namespace warpglass
