#include "core/media/resample.hpp"

#include <algorithm>

#include "core/media/sample_scene.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

Image stripes(Pixel even, Pixel odd) {
  Canvas canvas({64, 8});
  for (int i = 0; Pixel& pixel : canvas.pixels()) pixel = i++ % 2 == 0 ? even : odd;
  return Image(std::move(canvas));
}

TEST(Resample, KeepsAFlatColourAtAnySize) {
  const Pixel colour{200, 17, 90, 133};
  for (const Size size : {Size{1, 1}, Size{300, 2}, Size{7, 91}}) {
    EXPECT_EQ(std::ranges::count(resample(flat({23, 19}, colour), size).pixels(), colour), size.pixels());
  }
}

TEST(Resample, AveragesDetailThatIsTooFine) {
  EXPECT_NEAR(resample(stripes({0, 0, 0, 255}, {200, 0, 0, 255}), {8, 1}).pixels()[4].r, 100, 1);
}

TEST(Resample, IgnoresTheColourOfTransparentPixels) {
  const Pixel mixed = resample(stripes({255, 0, 0, 0}, {0, 200, 0, 255}), {8, 1}).pixels()[4];
  EXPECT_EQ(mixed.r, 0);
  EXPECT_EQ(mixed.g, 200);
  EXPECT_NEAR(mixed.a, 128, 1);
}

TEST(Sample, HasStrongRedGreenAndBlueAndIsTheSameEveryTime) {
  const Image sample = render_sample({320, 180});
  for (const auto channel : {&Pixel::r, &Pixel::g, &Pixel::b}) {
    EXPECT_GT(
        std::ranges::count_if(
            sample.pixels(), [&](Pixel p) { return p.*channel > 150 && p.r + p.g + p.b < 2 * (p.*channel); }),
        200);
  }
  EXPECT_TRUE(std::ranges::equal(sample.pixels(), render_sample({320, 180}).pixels()));
  EXPECT_EQ(render_sample({1, 1}).pixels()[0].a, 255);
}

TEST(Image, ShrinksToFitBothBounds) {
  EXPECT_EQ(shrink_to_fit({3840, 2160}, std::size_t{960} * 540), (Size{960, 540}));
  EXPECT_EQ(shrink_to_fit({32'768, 1000}, max_picture_pixels, 16'384), (Size{16'384, 500}));
  EXPECT_EQ(shrink_to_fit({5000, 1}, 100), (Size{100, 1}));
}

}  // namespace
}  // namespace warpglass::test
