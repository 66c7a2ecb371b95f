// One suite for every variant that takes no arrays, on every back end. A new variant is tested by being
// registered.
#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "core/media/patterns.hpp"
#include "tests/unit/subjects.hpp"

namespace warpglass::test {
namespace {

class Conformance : public SubjectTest {
 protected:
  static RunRequest job_on(Image picture, LaunchRequest launch = {}) {
    Settings settings;
    // An operation with its own input has a count instead of a size.
    if (!operation().takes_picture())
      settings["n"] = static_cast<double>(std::min<std::size_t>(picture.size().pixels(), 5000));
    return {std::move(picture), variant().op, variant().name, GetParam().backend, settings, launch};
  }

  static void expect_right(const RunRequest& job) {
    const Result result = check(job);
    EXPECT_TRUE(result.correct()) << size_text(job.picture.size()) << ", block "
                                  << shape_text(result.plan->block()) << ": "
                                  << (result.failure ? result.failure->message()
                                                     : verdict_text(result.verdict, *result.plan->operation));
  }
};

TEST_P(Conformance, IsRightAtAwkwardSizes) {
  constexpr std::array<Size, 17> sizes{{{1, 1},
                                        {2, 1},
                                        {1, 2},
                                        {3, 3},
                                        {257, 1},
                                        {1, 257},
                                        {15, 17},
                                        {16, 16},
                                        {17, 15},
                                        {31, 33},
                                        {63, 65},
                                        {64, 64},
                                        {65, 63},
                                        {127, 131},
                                        {128, 40},
                                        {260, 37},
                                        {1025, 7}}};
  for (const Size size : sizes) expect_right(job_on(noise(size, static_cast<unsigned>(size.pixels()))));
}

TEST_P(Conformance, IsRightOnFlatPictures) {
  for (const Pixel colour : {Pixel{0, 0, 0, 0}, Pixel{255, 255, 255, 255}, Pixel{255, 0, 90, 7}}) {
    expect_right(job_on(flat({70, 41}, colour)));
  }
}

TEST_P(Conformance, IsRightAcrossItsParameters) {
  for (const Parameter& parameter : operation().parameters) {
    for (const double value : {parameter.min, 2.0, 3.0, 7.0, 9.0, 13.0, parameter.max}) {
      for (const Size size : {Size{5, 3}, Size{150, 21}}) {
        RunRequest job = job_on(noise(size));
        job.settings[parameter.name] = std::min({value, parameter.max, 1e6});
        SCOPED_TRACE(fmt::format("{} = {}", parameter.name, value));
        expect_right(job);
      }
    }
  }
  expect_right(job_on(noise({9, 9})));
}

TEST_P(Conformance, IsRightOnAPictureWithManyBlocks) {
  expect_right(job_on(render_pattern(Pattern::sample, {701, 403})));
}

TEST_P(Conformance, IsRightWithEveryBlockThatItAccepts) {
  const std::array<Dim3, 17> blocks{{variant().spec.block,
                                     {1, 1},
                                     {7, 3},
                                     {33, 1},
                                     {1, 33},
                                     {13, 5, 2},
                                     {32, 1},
                                     {32, 4},
                                     {64, 1},
                                     {64, 4},
                                     {128, 1},
                                     {32, 32},
                                     {1024, 1},
                                     {8, 8},
                                     {96, 1},
                                     {224, 1},
                                     {384, 1}}};
  const Image picture = noise({101, 67});
  int accepted = 0;
  for (const Dim3 block : blocks) {
    const RunRequest job = job_on(picture, {.block = block});
    // Only the device knows that a kernel has too many registers for a block.
    const Result result = check(job);
    if (result.failure && result.failure->cause() == Cause::invalid_launch) continue;
    ++accepted;
    expect_right(job);
  }
  // A variant may refuse all but its own block only if its rules say so.
  const LaunchRules& rules = variant().spec.rules;
  EXPECT_GE(accepted, rules.min_block == rules.max_block ? 1 : 2);
  expect_right(job_on(picture, {.block = variant().spec.block, .shared_bytes = 20'000}));
}

TEST_P(Conformance, IsRightWithAGridLargerThanItNeeds) {
  RunRequest job = job_on(noise({45, 37}));
  const PlanPtr automatic = make_plan(job, services());
  if (const Launch* launch = automatic->main_launch()) {
    const Dim3 most = variant().spec.rules.max_grid;
    job.launch.grid = Dim3{std::min(launch->grid.x + 2, most.x), std::min(launch->grid.y + 1, most.y)};
  }
  expect_right(job);
}

// The overlay draws the footprint, so it has to be what one block really writes.
TEST_P(Conformance, WritesItsFootprintWithOneBlock) {
  const VariantSpec& spec = variant().spec;
  const Size size{520, 140};
  const Result result = check(job_on(noise(size), {.grid = Dim3{}}));
  ASSERT_FALSE(result.failure) << result.failure->message();
  EXPECT_EQ(result.verdict.stray_writes, 0U);
  if (variant().strides_on(GetParam().backend) || !variant().takes_launch()) {
    EXPECT_TRUE(result.correct());
  } else if (spec.footprint.shape != Footprint::Shape::none) {
    const Size tile = result.plan->launches.back().tile;
    const double for_thread =
        spec.footprint.shape == Footprint::Shape::rows ? size.width : spec.footprint.x * spec.footprint.y;
    EXPECT_EQ(result.verdict.pixels - result.verdict.unwritten,
              tile.pixels() != 0 ? tile.pixels() : spec.block.count() * for_thread);
  }
}

TEST_P(Conformance, HasALessonAndItsSource) {
  EXPECT_GT(std::string_view(variant().spec.lesson).size(), 10U);
  EXPECT_TRUE(contains(std::string(variant().source()), "#include"));
}

INSTANTIATE_TEST_SUITE_P(All, Conformance, testing::ValuesIn(subjects_of(false)), subject_name);

// Only CUDA cuts a picture into bands, and only for an operation that says how far a pixel looks.
class Overlap : public Conformance {};

std::vector<Subject> subjects_that_overlap() {
  std::vector<Subject> subjects = subjects_of(false);
  std::erase_if(subjects, [](const Subject& subject) {
    return subject.backend != "cuda" || !find_operation(subject.variant->op).reach;
  });
  return subjects;
}

TEST_P(Overlap, GivesTheSameResult) {
  for (const Size size : {Size{33, 1}, Size{67, 131}, Size{40, 258}}) {
    RunRequest job = job_on(noise(size));
    job.transfer = Transfer::overlapped;
    expect_right(job);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Overlap, testing::ValuesIn(subjects_that_overlap()), subject_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Overlap);

}  // namespace
}  // namespace warpglass::test
