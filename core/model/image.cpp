#include "core/model/image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {

void check_picture_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) fail(Cause::bad_request, "A picture of {} x {} has no pixels.", width, height);
  if (width > max_picture_side || height > max_picture_side ||
      static_cast<std::size_t>(width * height) > max_picture_pixels) {
    fail(Cause::bad_request, "A picture of {} x {} is too large: the limit is {} megapixels, and {} a side.",
         width, height, max_picture_pixels / 1'000'000, counted(max_picture_side, "pixel"));
  }
}

Size shrink_to_fit(Size size, std::size_t max_pixels, int max_side) {
  const double scale =
      std::min({1.0, std::sqrt(static_cast<double>(max_pixels) / static_cast<double>(size.pixels())),
                static_cast<double>(max_side) / std::max(size.width, size.height)});
  const auto scaled = [&](int side) {
    // The second bound matters for a sliver, whose short side cannot shrink below one pixel.
    return static_cast<int>(
        std::clamp(side * scale + 1e-6, 1.0, std::max(1.0, static_cast<double>(max_pixels))));
  };
  return {scaled(size.width), scaled(size.height)};
}

Canvas Canvas::to_overwrite(Size size) {
  check_picture_size(size.width, size.height);
  return {size, PageBuffer::to_overwrite(size.bytes())};
}

Canvas::Canvas(Size size) : size_(size) {
  check_picture_size(size.width, size.height);
  pages_ = PageBuffer(size.bytes());
}

Shape shape_of(Size size) {
  return {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width)};
}

Size as_grid(const BufferType& type) {
  const std::size_t columns = type.shape.empty() ? 1 : type.shape.back();
  return {static_cast<int>(columns), static_cast<int>(type.count() / std::max<std::size_t>(columns, 1))};
}

Size wrapped(Size size) {
  if (size.height != 1 || size.width <= 8) return size;
  int width = static_cast<int>(std::ceil(std::sqrt(size.width)));
  // Blocks and warps then end where rows do.
  if (width * width != size.width) width = static_cast<int>(std::bit_ceil(static_cast<unsigned>(width)));
  return {width, (size.width + width - 1) / width};
}

Image::Image(Canvas canvas)
    : Image(Buffer({"picture", ElementType::rgba8, shape_of(canvas.size_)},
                   std::make_shared<const PageBuffer>(std::move(canvas.pages_)))) {}

Image::Image(Buffer buffer)
    : buffer_(std::move(buffer)),
      size_(as_grid(buffer_.type())),
      pixels_(static_cast<const Pixel*>(buffer_.data())) {
  if (buffer_.type().element != ElementType::rgba8)
    fail(Cause::failed, "The buffer {} is no picture.", buffer_.type().name);
}

}  // namespace warpglass
