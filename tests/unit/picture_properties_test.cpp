// Properties that hold for any picture, tried on seeded random ones.
#include <algorithm>
#include <fstream>
#include <iterator>
#include <random>

#include "core/documents/recent_files.hpp"
#include "core/lab/picture_loader.hpp"
#include "core/media/folder.hpp"
#include "core/media/formats/orientation.hpp"
#include "core/media/load.hpp"
#include "core/media/save.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

Canvas copy_of(const Image& image) {
  Canvas canvas(image.size());
  std::ranges::copy(image.pixels(), canvas.data());
  return canvas;
}

bool same(const Canvas& canvas, const Image& image) {
  return canvas.size() == image.size() && std::ranges::equal(canvas.pixels(), image.pixels());
}

class PictureProperties : public testing::TestWithParam<unsigned> {
 protected:
  std::size_t below(std::size_t limit) { return random() % limit; }

  Image any_picture(bool opaque) {
    Canvas canvas =
        copy_of(noise({1 + static_cast<int>(below(70)), 1 + static_cast<int>(below(70))}, GetParam()));
    for (Pixel& pixel : canvas.pixels()) pixel.a = opaque ? 255 : pixel.a;
    return Image(std::move(canvas));
  }

  std::vector<std::uint8_t> saved(const Image& image, const std::string& name) {
    save_image(image, folder.path(name));
    std::ifstream file(folder.path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::mt19937 random{GetParam()};
  TemporaryFolder folder;
};

TEST_P(PictureProperties, LosslessFormatsGiveBackWhatWasSaved) {
  for (const auto& [name, opaque] :
       {std::pair{"a.png", true}, {"a.png", false}, {"a.bmp", true}, {"a.bmp", false}, {"a.ppm", true}}) {
    const Image image = any_picture(opaque);
    EXPECT_TRUE(same(decode_picture(saved(image, name)), image)) << name;
  }
}

TEST_P(PictureProperties, ACutFileIsRefusedOrWhole) {
  for (const char* name : {"a.png", "a.bmp", "a.ppm", "a.jpg"}) {
    const std::vector<std::uint8_t> bytes = saved(any_picture(true), name);
    const Image whole(decode_picture(bytes));
    for (std::size_t i = 1; i <= 24; ++i) {
      const std::size_t kept = i <= 8 ? bytes.size() - i : 1 + below(bytes.size() - 1);
      const auto failure = attempt([&] {
        EXPECT_TRUE(same(decode_picture(std::span(bytes).first(kept)), whole)) << name << " cut to " << kept;
      });
      EXPECT_TRUE(!failure || contains(failure->message(), "truncated")) << name << " cut to " << kept;
    }
  }
}

TEST_P(PictureProperties, ADamagedFileFailsOnlyAsABadFile) {
  for (const char* name : {"a.png", "a.bmp", "a.ppm", "a.jpg"}) {
    std::vector<std::uint8_t> bytes = saved(any_picture(false), name);
    for (int i = 0; i < 20; ++i) {
      bytes[below(std::min<std::size_t>(bytes.size(), 200))] = static_cast<std::uint8_t>(random());
      const auto failure = attempt([&] { decode_picture(bytes); });
      EXPECT_TRUE(!failure || failure->cause() == Cause::bad_file) << name << ": " << failure->message();
    }
  }
}

TEST_P(PictureProperties, EveryOrientationHasItsInverse) {
  const Image image = any_picture(false);
  for (const auto& [orientation, inverse] :
       {std::pair{2, 2}, {3, 3}, {4, 4}, {5, 5}, {6, 8}, {7, 7}, {8, 6}, {0, 9}}) {
    EXPECT_TRUE(
        same(formats::made_upright(formats::made_upright(copy_of(image), orientation), inverse), image))
        << orientation;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, PictureProperties, testing::Range(1U, 21U));

TEST(RecentFiles, ReadsVersion1) {
  EXPECT_EQ(read_recent_files(WARPGLASS_FIXTURES "/recent-files-1"),
            (std::vector<std::string>{"/photos/été 100%.jpg", "/photos/two\nlines.png"}));
}

TEST(RecentFiles, KeepsTheNewestFirstAndEachOnce) {
  TemporaryFolder folder;
  const std::string list = folder.write("list", "\xFF garbage");
  for (int i = 0; i < 20; ++i) remember_file(list, fmt::format("/a%41\n{}", i));
  remember_file(list, "/a%41\n15");
  const std::vector<std::string> files = read_recent_files(list);
  ASSERT_EQ(files.size(), 12U);
  EXPECT_EQ(files[0], "/a%41\n15");
  EXPECT_EQ(std::ranges::count(files, files[0]), 1);
}

TEST(TypedPath, UnderstandsWhatPeoplePaste) {
  EXPECT_EQ(resolve_typed_path(" \"/a b/c.png\"\n", "/x"), "/a b/c.png");
  EXPECT_EQ(resolve_typed_path("file:///a%20b/100%25.png", "/x"), "/a b/100%.png");
  EXPECT_EQ(resolve_typed_path("../50%20.png", "/x/y"), "/x/50%20.png");
}

class SmallDevice final : public Backend {
 public:
  SmallDevice() : Backend({"small"}) {}
  [[nodiscard]] std::size_t pixels_that_fit() const override { return 2'000'000; }
  Computed compute(const Plan& /*plan*/, Pixel /*poison*/, const std::stop_token& /*stop*/) override {
    return {};
  }
  Samples time(const Plan& /*plan*/, Method /*method*/, const Effort& /*effort*/,
               const std::stop_token& /*stop*/) override {
    return {};
  }
};

TEST(PictureLoader, OffersASizeThatFitsTheDevicesMemory) {
  Snapshot state;
  Notices notices(state.notice);
  const PictureLoader loader(state, state.offer, notices, {}, {}, {}, {}, {});
  EXPECT_FALSE(loader.offer_for({}, {2000, 1000}, SmallDevice()));
  const auto offer = loader.offer_for({}, {8000, 4000}, SmallDevice());
  ASSERT_TRUE(offer);
  EXPECT_EQ(offer->size, (Size{2000, 1000}));
  EXPECT_TRUE(contains(offer->reason, "free memory"));
}

}  // namespace
}  // namespace warpglass::test
