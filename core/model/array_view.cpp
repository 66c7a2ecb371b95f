#include "core/model/array_view.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/buffer_view.hpp"

namespace warpglass {

ArrayView::ArrayView(Buffer of, Colours colours, std::optional<Pixel> poison)
    : buffer(std::move(of)),
      size(wrapped(as_grid(buffer.type()))),
      count(buffer.type().count()),
      low(HUGE_VAL),
      high(-HUGE_VAL),
      poison_(poison) {
  for (std::size_t i = 0; i < count; ++i) {
    const double number = value(i).value_or(HUGE_VAL);
    if (!std::isfinite(number)) continue;
    low = std::min(low, number);
    high = std::max(high, number);
  }
  if (low > high) low = high = 0;
  const auto colour_of = colours == Colours::values ? heat_colour : glow_colour;
  for (std::size_t i = 0; i < ramp_.size(); ++i) ramp_[i] = colour_of(static_cast<double>(i) / 255);
}

ArrayView::ArrayView(Buffer of, const ArrayView& like, std::optional<Pixel> poison)
    : buffer(std::move(of)),
      size(wrapped(as_grid(buffer.type()))),
      count(buffer.type().count()),
      low(like.low),
      high(like.high),
      poison_(poison),
      ramp_(like.ramp_) {}

std::optional<double> ArrayView::value(std::size_t index) const {
  if (poison_ && is_unwritten(buffer, index, *poison_)) return std::nullopt;
  if (buffer.type().element == ElementType::rgba8) return std::nullopt;
  return buffer.number(index);
}

Pixel ArrayView::colour(std::size_t index) const {
  constexpr Pixel never_written{120, 100, 36, 255};
  constexpr Pixel no_number{255, 0, 255, 255};
  if (index >= count) return {};
  if (buffer.type().element == ElementType::rgba8) {
    const Pixel pixel = buffer.elements<Pixel>()[index];
    return pixel == poison_ ? never_written : Pixel{pixel.r, pixel.g, pixel.b, 255};
  }
  const std::optional<double> number = value(index);
  if (!number) return never_written;
  if (!std::isfinite(*number)) return no_number;
  return colour_at(high > low ? std::clamp((*number - low) / (high - low), 0.0, 1.0) : 0.5);
}

Image ArrayView::picture() const {
  Canvas canvas(size);
  for (std::size_t i = 0; i < count; ++i) canvas.data()[i] = colour(i);
  return Image(std::move(canvas));
}

bool is_unwritten(const Buffer& buffer, std::size_t index, Pixel poison) {
  if (buffer.type().element == ElementType::uint8)
    return buffer.elements<std::uint8_t>()[index] ==
           std::array{poison.r, poison.g, poison.b, poison.a}[index % 4];
  const std::size_t words = bytes_of(buffer.type().element) / sizeof(Pixel);
  return std::ranges::all_of(std::span(static_cast<const Pixel*>(buffer.data()) + index * words, words),
                             [&](Pixel word) { return word == poison; });
}

}  // namespace warpglass
