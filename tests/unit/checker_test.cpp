#include <bit>

#include "core/run/guard_bands.hpp"
#include "tests/kernels/flaws.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

class Checker : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  }

  static Verdict verdict_on(Flaw flaw) {
    const Result result = check(
        {noise({37, 23}), "gray", "flawed", GetParam(), {}, {.shared_bytes = static_cast<unsigned>(flaw)}});
    EXPECT_FALSE(result.failure);
    EXPECT_EQ(result.correct(), flaw == Flaw::none);
    return result.verdict;
  }
};

TEST_P(Checker, PassesTheKernelWithoutItsFlaws) { EXPECT_LE(verdict_on(Flaw::none).max_error, 1); }

TEST_P(Checker, FindsSwappedChannelsAndLostAlpha) {
  EXPECT_GT(verdict_on(Flaw::red_for_blue).wrong, 700U);
  EXPECT_GT(verdict_on(Flaw::drops_alpha).wrong, 800U);
}

TEST_P(Checker, FindsAndPlacesOneWrongPixel) {
  const Verdict verdict = verdict_on(Flaw::one_pixel_off);
  EXPECT_EQ(verdict.wrong, 1U);
  EXPECT_TRUE(contains(verdict_text(verdict, find_operation("gray")), "At (36, 22)"));
}

TEST_P(Checker, FindsOneUnwrittenPixelAfterARightRun) {
  verdict_on(Flaw::none);
  const Verdict verdict = verdict_on(Flaw::skips_last_pixel);
  EXPECT_EQ(verdict.unwritten, 1U);
  EXPECT_EQ(verdict.wrong, 0U);
}

TEST_P(Checker, FindsWritesOnEitherSideOfTheOutput) {
  EXPECT_EQ(verdict_on(Flaw::writes_past_end).stray_writes, 1U);
  EXPECT_EQ(verdict_on(Flaw::writes_before_start).stray_writes, 1U);
}

TEST_P(Checker, DoesNotMistakeAPictureOfThePoisonColourForUnwritten) {
  const Pixel usual = choose_poison(BufferSet(flat({1, 1}, {})), 0);
  const Result result = check({flat({9, 9}, usual), "copy", "textbook", GetParam()});
  EXPECT_TRUE(result.correct());
  EXPECT_NE(result.poison, usual);
}

TEST_P(Checker, FindsEveryGrayRungWithinOneOnAllColours) {
  Canvas canvas({4096, 4096});
  for (std::uint32_t i = 0; Pixel& pixel : canvas.pixels()) pixel = std::bit_cast<Pixel>(i++);
  const Image colours(std::move(canvas));
  Runner runner(services());
  for (const RunRequest& job :
       {RunRequest{colours, "gray", "textbook", GetParam()}, RunRequest{colours, "gray", "wide", GetParam()},
        RunRequest{colours, "gray", "integer", GetParam()}, RunRequest{colours, "gray", "simd", "cpu"}}) {
    const Result result = runner.check(make_plan(job, services()), {});
    EXPECT_TRUE(result.correct()) << job.variant;
    EXPECT_LT(result.verdict.inexact, colours.pixels().size() / 100) << job.variant;
  }
}

TEST_P(Checker, LabelsItsTimesAndGivesSpeedUpsOnlyOnAGpu) {
  const PlanPtr plan = make_plan({noise({300, 200}), "gray", "best", GetParam()}, services());
  const TimedResult result = Runner(services()).run(plan, Method::cold, Effort::exactly(4));
  ASSERT_TRUE(result.correct());
  const Timings& timings = result.timings;
  EXPECT_EQ(timings.kernel.size(), 4U);
  EXPECT_GT(median(timings.kernel), 0);
  EXPECT_EQ(timings.method, plan->on_gpu() ? Method::cold : Method::emulated);
  EXPECT_EQ(timings.device_copy.empty(), !plan->on_gpu());
  EXPECT_EQ(timings.round_trip.upload.size(), timings.round_trip.total.size());
  EXPECT_EQ(compare(result, timings).kernel_over_simd.has_value(), plan->on_gpu());
}

INSTANTIATE_TEST_SUITE_P(On, Checker, testing::Values("emulator", "cuda"),
                         [](const auto& test) { return test.param; });

TEST(Reference, GrayMatchesValuesWorkedByHand) {
  for (const auto& [in, out] : {std::pair{Pixel{255, 0, 0, 9}, 76},
                                {{0, 255, 0, 9}, 149},
                                {{0, 0, 255, 9}, 29},
                                {{10, 20, 30, 9}, 18}}) {
    const auto value = static_cast<std::uint8_t>(out);
    EXPECT_EQ(check({flat({1, 1}, in), "gray", "plain", "cpu"}).outputs.picture().pixels()[0],
              (Pixel{value, value, value, 9}));
  }
}

}  // namespace
}  // namespace warpglass::test
