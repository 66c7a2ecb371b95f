#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/base/geometry.hpp"
#include "core/model/buffer.hpp"

namespace warpglass {

// Above a 200-megapixel photograph, and low enough that a byte offset fits an int in any kernel.
inline constexpr std::size_t max_picture_pixels = std::size_t{1} << 28U;

// Fails unless a picture of this size is within the limits.
void check_picture_size(std::int64_t width, std::int64_t height);
// The largest size of the same shape within both bounds.
Size shrink_to_fit(Size size, std::size_t max_pixels, int max_side = max_picture_side);

// Pixels that are still being written.
class Canvas {
 public:
  explicit Canvas(Size size);
  // With any content, which is quicker for the frames of a video.
  static Canvas to_overwrite(Size size);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Pixel* data() const { return static_cast<Pixel*>(pages_.data()); }
  [[nodiscard]] std::span<Pixel> pixels() const { return {data(), size_.pixels()}; }
  [[nodiscard]] Pixel* row(int y) const { return data() + Size{size_.width, y}.pixels(); }

 private:
  friend class Image;
  Canvas(Size size, PageBuffer pages) : size_(size), pages_(std::move(pages)) {}

  Size size_;
  PageBuffer pages_;
};

// A view of a buffer of RGBA8 pixels with straight alpha, row by row.
class Image {
 public:
  Image() = default;
  explicit Image(Canvas canvas);
  // Fails unless it is rows and columns of pixels.
  explicit Image(Buffer buffer);

  explicit operator bool() const { return static_cast<bool>(buffer_); }
  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  [[nodiscard]] std::uint64_t id() const { return buffer_.id(); }
  [[nodiscard]] Size size() const { return buffer_ ? size_ : Size{}; }
  [[nodiscard]] const Pixel* data() const { return pixels_; }
  [[nodiscard]] std::span<const Pixel> pixels() const { return {pixels_, size_.pixels()}; }
  [[nodiscard]] const Pixel* row(int y) const { return pixels_ + Size{size_.width, y}.pixels(); }
  bool operator==(const Image& other) const { return id() == other.id(); }

 private:
  Buffer buffer_;
  Size size_;
  const Pixel* pixels_ = nullptr;
};

Shape shape_of(Size size);
// Its last axis across, and all the others down.
Size as_grid(const BufferType& type);
// A single row, wrapped into rows that nearly fill a square. The last of them may be short.
Size wrapped(Size size);

}  // namespace warpglass
