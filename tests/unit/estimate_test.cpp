#include <cmath>
#include <fstream>
#include <sstream>

#include "core/analysis/performance_report.hpp"
#include "core/base/text.hpp"
#include "tests/unit/lab_support.hpp"

namespace warpglass::test {
namespace {

const Image& sample() {
  static const Image picture = open_picture(Pattern::sample, Size{1280, 720}).image;
  return picture;
}

Estimate estimate(const std::string& op, const std::string& variant, LaunchRequest launch = {}) {
  return estimate_of(make_plan({sample(), op, variant, "emulator", {}, launch}, services()), nullptr, {})
      .value();
}

TEST(Estimate, IsNearAnH100sRecordedTimeForEveryRung) {
  std::ifstream recorded(WARPGLASS_FIXTURES "/../../benchmarks/h100/cold-times.tsv");
  int rungs = 0;
  for (std::string line; std::getline(recorded, line);) {
    if (line.find("1280 x 720\tdefault") == std::string::npos) continue;
    std::string op;
    std::string variant;
    std::istringstream(line) >> op >> variant;
    const double measured = parse_number(line.substr(line.rfind('\t') + 1)).value();
    EXPECT_NEAR(std::log2(estimate(op, variant).us / measured), 0, 1.3) << line;
    ++rungs;
  }
  EXPECT_GE(rungs, 30);
}

// These are the units that Nsight Compute shows to be the busiest.
TEST(Estimate, NamesTheUnitThatLimitsARung) {
  for (const auto& [op, variant, limit] : std::initializer_list<std::tuple<const char*, const char*, Limit>>{
           {"blur", "tiled", Limit::l1_cache},
           {"blur", "constant", Limit::instructions},
           {"median", "network", Limit::instructions},
           {"median", "textbook", Limit::l2_cache},
           {"transpose", "textbook", Limit::l2_cache},
           {"mandelbrot", "textbook", Limit::doubles}})
    EXPECT_EQ(estimate(op, variant).terms[0].limit, limit) << op << " " << variant;
}

TEST(Estimate, ScalesUpABlockThatIsTooLongToCount) {
  for (const auto& [variant, launch] :
       std::initializer_list<std::pair<const char*, LaunchRequest>>{{"one-thread", {}},
                                                                    {"grid-stride", {Dim3{64}, Dim3{1}}},
                                                                    {"grid-stride", {Dim3{1024}, Dim3{1}}}}) {
    const PlanPtr plan = make_plan({noise({640, 640}), "gray", variant, "emulator", {}, launch}, services());
    const PerformanceReport exact = explain(plan, nullptr, 1e18, {});
    const PerformanceReport sampled = explain(plan, nullptr, 1e4, {});
    EXPECT_NEAR(sampled.cost.warp_instructions / exact.cost.warp_instructions, 1, 0.03) << variant;
    EXPECT_NEAR(sampled.estimate.us / exact.estimate.us, 1, 0.1) << variant;
  }
}

TEST(Estimate, HasTwoDigits) {
  EXPECT_EQ(joined({estimate_text(3.14), estimate_text(634), estimate_text(998), estimate_text(12'152)}),
            "≈ 3.1 µs, ≈ 630 µs, ≈ 1.0 ms, ≈ 12 ms");
}

TEST_F(LabTest, ARecordedReportKeepsItsFiguresAndGetsACause) {
  const Snapshot& state = after({command::OpenRecording{"gray"}});
  after({command::SetExtras{{.why = true}}});
  ASSERT_TRUE(state.studies.why.answer);
  const PerformanceReport& why = *state.studies.why.answer;
  EXPECT_TRUE(why.setup.recorded && why.kernel_us > 0);
  EXPECT_TRUE(contains(why.bottleneck(), "limit"));
  EXPECT_EQ(std::ranges::count(state.studies.history.reports, state.studies.why.answer), 1);
}

TEST_F(LabTest, EstimatesFollowTheLaunchAndTheModel) {
  const Readings& readings = after({}).readings;
  const double usual = readings.estimate.value().us;
  const double narrow = after({command::SetLaunch{{Dim3{1}}}}).readings.estimate.value().us;
  EXPECT_GT(narrow, 2 * usual);
  after({command::ChooseSource{&find_gpu_model("toy"), false}});
  run_until(lab, [&] { return lab.ladder_complete(); });
  EXPECT_GT(readings.estimate.value().us, 2 * narrow);
  EXPECT_TRUE(contains(readings.ladder_estimates.at("wide").label(), "toy"));
}

}  // namespace
}  // namespace warpglass::test
