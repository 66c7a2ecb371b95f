// The references define "right", so they are checked against definitions written another way.
#include <algorithm>
#include <cmath>

#include "core/operations/totals.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

Result reference(const char* op, const Image& picture, Settings settings = {}) {
  return check({picture, op, "plain", "cpu", std::move(settings)});
}

Image grays(Size size, std::initializer_list<std::uint8_t> levels) {
  Canvas canvas(size);
  std::ranges::transform(levels, canvas.data(),
                         [](std::uint8_t level) { return Pixel{level, level, level, 200}; });
  return Image(std::move(canvas));
}

std::vector<int> reds(const Result& result) {
  std::vector<int> values;
  for (const Pixel p : result.outputs.picture().pixels()) values.push_back(p.r);
  return values;
}

Pixel clamped(const Image& image, int x, int y) {
  return image.row(std::clamp(y, 0, image.size().height - 1))[std::clamp(x, 0, image.size().width - 1)];
}

TEST(Reference, BlurIsTheNormalisedGaussianInTwoDimensions) {
  const Image picture = noise({9, 7});
  const Result result = reference("blur", picture, {{"radius", 3}});
  for (int i = 0; i < 63; ++i) {
    double sum = 0;
    double total = 0;
    for (int tap = 0; tap < 49; ++tap) {
      const int dx = tap % 7 - 3;
      const int dy = tap / 7 - 3;
      const double weight = std::exp(-1.0 * (dx * dx + dy * dy) / (2 * 1.5 * 1.5));
      const Pixel neighbour = clamped(picture, i % 9 + dx, i / 9 + dy);
      sum += weight * neighbour.a;
      total += weight;
    }
    EXPECT_NEAR(result.outputs.picture().pixels()[i].a, sum / total, 0.501);
  }
}

TEST(Reference, MedianIsTheMiddleOfTheSortedWindow) {
  const Image picture = noise({9, 7});
  for (const int radius : {1, 2}) {
    const Result result = reference("median", picture, {{"radius", radius}});
    const int side = 2 * radius + 1;
    for (int i = 0; i < 63; ++i) {
      std::vector<int> window(side * side);
      for (int tap = 0; tap < side * side; ++tap)
        window[tap] = clamped(picture, i % 9 + tap % side - radius, i / 9 + tap / side - radius).b;
      std::ranges::sort(window);
      EXPECT_EQ(result.outputs.picture().pixels()[i].b, window[window.size() / 2]);
    }
  }
}

TEST(Reference, SmallCasesWorkedByHand) {
  EXPECT_EQ(reds(reference("sobel", grays({4, 1}, {0, 10, 10, 200}))), (std::vector{40, 40, 255, 255}));
  EXPECT_EQ(reds(reference("transpose", grays({3, 2}, {1, 2, 3, 4, 5, 6}))), (std::vector{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(reds(reference("equalize", grays({4, 1}, {9, 5, 9, 7}))), (std::vector{255, 64, 255, 128}));
  const Values stats = reference("stats", grays({4, 1}, {2, 4, 4, 10})).verdict.values;
  EXPECT_DOUBLE_EQ(stats.at(0).second, 5);
  EXPECT_DOUBLE_EQ(stats.at(1).second, 3);
  EXPECT_EQ(reference("square", {}).cell(63), 3969);
}

TEST(Reference, SortIsStable) {
  const Image picture = noise({50, 40});
  std::vector<Pixel> expected;
  for (int value = 0; value < 256; ++value) {
    std::ranges::copy_if(picture.pixels(), std::back_inserter(expected),
                         [&](Pixel p) { return luma(p) == value; });
  }
  EXPECT_TRUE(std::ranges::equal(reference("sort", picture).outputs.picture().pixels(), expected));
}

TEST(Values, AreJudgedRelatively) {
  const auto verdict_on = [](unsigned long long sum) {
    const auto totals = [](unsigned long long total) {
      PageBuffer pages(sizeof(Totals));
      *static_cast<Totals*>(pages.data()) = {total, 4'000'000'000};
      return BufferSet(find_operation("stats").output_layout({}, {}), std::move(pages));
    };
    return judge({totals(sum)}, totals(1'000'000), {1, 2, 3, 4}, find_operation("stats").comparison,
                 {1000, 100});
  };
  EXPECT_TRUE(verdict_on(1'000'050).correct());
  EXPECT_FALSE(verdict_on(1'000'200).correct());
}

TEST(Settings, OutOfRangeGivesTheRange) {
  const Operation& blur = find_operation("blur");
  EXPECT_EQ(failure_of([&] { complete_settings(blur, {{"radius", 33}}); }),
            "blur's radius is a whole number from 1 to 32; not 33.");
  EXPECT_TRUE(contains(failure_of([&] { complete_settings(blur, {{"radius", 1.5}}); }), "whole number"));
  EXPECT_EQ(complete_settings(blur, {{"radius", 7}}).at("sigma"), 3.5);
}

}  // namespace
}  // namespace warpglass::test
