#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/geometry.hpp"
#include "core/page_buffer.hpp"

namespace warpglass {

struct alignas(4) Pixel {
  std::uint8_t r, g, b, a;
  bool operator==(const Pixel&) const = default;
};

// Above a 200-megapixel photograph, and low enough that a byte offset fits an int in any kernel.
inline constexpr std::size_t max_picture_pixels = std::size_t{1} << 28U;
inline constexpr int max_picture_side = 65'535;

// Fails unless a picture of this size is within the limits.
void check_picture_size(std::int64_t width, std::int64_t height);
// The largest size of the same shape within both bounds.
Size shrink_to_fit(Size size, std::size_t max_pixels, int max_side = max_picture_side);

// Pixels that are still being written.
class Canvas {
 public:
  explicit Canvas(Size size);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Pixel* data() const { return static_cast<Pixel*>(pages_.data()); }
  [[nodiscard]] std::span<Pixel> pixels() const { return {data(), size_.pixels()}; }
  [[nodiscard]] Pixel* row(int y) const { return data() + Size{size_.width, y}.pixels(); }

 private:
  Size size_;
  PageBuffer pages_;
};

// Immutable RGBA8 pixels with straight alpha, row by row. Copies share the pixels and the identity.
class Image {
 public:
  Image() = default;
  explicit Image(Canvas canvas);

  explicit operator bool() const { return canvas_ != nullptr; }
  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] Size size() const { return canvas_ ? canvas_->size() : Size{}; }
  [[nodiscard]] const Pixel* data() const { return canvas_->data(); }
  [[nodiscard]] std::span<const Pixel> pixels() const { return canvas_->pixels(); }
  [[nodiscard]] const Pixel* row(int y) const { return canvas_->row(y); }
  bool operator==(const Image& other) const { return id_ == other.id_; }

 private:
  std::shared_ptr<const Canvas> canvas_;
  std::uint64_t id_ = 0;
};

}  // namespace warpglass
