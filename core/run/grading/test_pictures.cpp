#include "core/run/grading/test_pictures.hpp"

#include <algorithm>

#include "core/base/failure.hpp"
#include "core/media/patterns.hpp"

namespace warpglass {
namespace {

// From 0 at the first of `count` places to 255 at the last.
std::uint8_t ramp(int place, int count) {
  return static_cast<std::uint8_t>(std::int64_t{255} * place / std::max(count - 1, 1));
}

Image noise(Size size, bool with_alpha) {
  Image opaque = render_pattern(Pattern::noise, size);
  if (!with_alpha) return opaque;
  Canvas canvas(size);
  std::ranges::transform(opaque.pixels(), canvas.data(), [](Pixel p) {
    return Pixel{p.r, p.g, p.b, static_cast<std::uint8_t>(p.r * 7 + p.g * 3 + p.b + 100)};
  });
  return Image(std::move(canvas));
}

}  // namespace

const char* TestPicture::name() const {
  return std::array{"noise", "black", "white", "smooth"}[static_cast<std::size_t>(content)];
}

std::string TestPicture::introduction() const {
  return fmt::format("At {}x{} on {}, ", size.width, size.height,
                     content == Content::noise ? name() : fmt::format("a {} picture", name()));
}

Image TestPicture::render(bool with_alpha) const {
  if (content == Content::noise) return noise(size, with_alpha);
  Canvas canvas(size);
  const std::uint8_t level = content == Content::white ? 255 : 0;
  Pixel* pixel = canvas.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      *pixel++ = content == Content::smooth ? Pixel{ramp(x, size.width), ramp(y, size.height),
                                                    ramp(x + y, size.width + size.height - 1), 255}
                                            : Pixel{level, level, level, 255};
    }
  }
  return Image(std::move(canvas));
}

}  // namespace warpglass
