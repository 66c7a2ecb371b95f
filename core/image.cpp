#include "core/image.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/failure.hpp"
#include "core/text.hpp"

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

Canvas::Canvas(Size size) : size_(size) {
  check_picture_size(size.width, size.height);
  pages_ = PageBuffer(size.bytes());
}

Image::Image(Canvas canvas) : canvas_(std::make_shared<const Canvas>(std::move(canvas))) {
  static std::atomic<std::uint64_t> last_id{0};
  id_ = ++last_id;
}

}  // namespace warpglass
