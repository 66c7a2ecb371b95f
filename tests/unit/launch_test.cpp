#include "core/run/host_backend.hpp"
#include "core/run/launch_check.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

std::string refusal(const char* variant, LaunchRequest launch, Size size = {64, 64},
                    const Services& among = services()) {
  const PlanPtr plan = make_plan({flat(size, {}), "gray", variant, "emulator", {}, launch}, among);
  return plan->refusal ? plan->refusal->message() : "(accepted)";
}

TEST(Launch, NamesTheLimitThatItBreaks) {
  EXPECT_EQ(refusal("textbook", {.block = Dim3{64, 32}}),
            "A 64 x 32 block has 2,048 threads, and the emulated GPU allows 1,024. Try 32 x 32.");
  EXPECT_TRUE(
      contains(refusal("textbook", {.block = Dim3{1, 1, 65}}), "65 in z, and the emulated GPU allows 64"));
  EXPECT_TRUE(contains(refusal("textbook", {.grid = Dim3{1, 65'536}}), "allows 65,535"));
  EXPECT_TRUE(contains(refusal("textbook", {.shared_bytes = 65'537}), "allows 65,536"));
  EXPECT_TRUE(contains(refusal("one-thread", {.block = Dim3{2}}), "written for a block of 1, a grid of 1"));
}

TEST(Launch, SurvivesNumbersThatOverflow) {
  EXPECT_TRUE(contains(refusal("wide", {.block = Dim3{65'536, 65'536}}), "allows 1,024"));
  EXPECT_TRUE(contains(refusal("wide", {.block = Dim3{~0U, ~0U, ~0U}}), "allows 1,024"));
  EXPECT_TRUE(contains(refusal("textbook", {.grid = Dim3{2'000'000'000, 65'535, 65'535}}), "freeze"));
}

TEST(Launch, RefusesWhatWouldTripAWatchdogAndGivesTheLargestSize) {
  Services watched;
  watched.backends.add(
      std::make_unique<HostBackend>(BackendInfo{.name = "emulator", .limits = {.steps_in_thread = 960 * 540}},
                                    std::make_unique<HostLauncher>()));
  EXPECT_TRUE(
      contains(refusal("one-thread", {}, {1920, 1080}, watched), "The largest it takes is 960 x 540."));
  EXPECT_EQ(refusal("one-thread", {}, {960, 540}, watched), "(accepted)");
  EXPECT_TRUE(contains(refusal("grid-stride", {Dim3{2}, Dim3{1}}, {1920, 1080}, watched),
                       "with 2 threads is too slow"));
  EXPECT_EQ(refusal("grid-stride", {}, {1920, 1080}, watched), "(accepted)");
}

TEST(Launch, RespectsTheKernelsOwnResources) {
  const Limits limits{.shared_bytes = 1000};
  EXPECT_TRUE(contains(failure_of([&] { check_kernel_threads({"", {}, {32, 32}}, 640, 96); }),
                       "96 registers a thread this kernel allows 640. Try 32 x 16."));
  EXPECT_TRUE(
      contains(failure_of([&] { check_kernel_threads({"", {}, {32, 32}}, 640, 32); }), "__launch_bounds__"));
  EXPECT_TRUE(contains(failure_of([&] { check_shared_memory({"", {}, {}, 600}, limits, 600, true); }),
                       "allows 1,000"));
}

TEST(Launch, RoundsTheGridUpAndCountsWhatASmallOneLeaves) {
  RunRequest job{noise({100, 50}), "gray", "textbook", "emulator"};
  EXPECT_EQ(launch_text(make_plan(job, services())->launches.at(0)), "<<<dim3(7, 4), dim3(16, 16), 0>>>");
  job.launch.grid = Dim3{6, 3};
  EXPECT_EQ(check(job).verdict.unwritten, 100U * 50 - 96 * 48);
}

TEST(Plan, ResolvesAliasesAndFindsABackEndForTheVariant) {
  const Image picture = flat({2, 2}, {});
  EXPECT_EQ(make_plan({picture, "gray", "simd"}, services())->job.backend, "cpu");
  EXPECT_EQ(make_plan({picture, "gray", "best", "cpu"}, services())->job.variant, "simd");
  EXPECT_EQ(make_plan({picture, "gray", "textbook", "cpu"}, services())->job.variant, "plain");
  EXPECT_EQ(make_plan({picture, "gray", "grid_stride"}, services())->job.variant, "grid-stride");
  EXPECT_TRUE(contains(failure_of([&] { make_plan({picture, "gray", "wide", "cpu"}, services()); }),
                       "does not run on the cpu"));
}

TEST(Plan, BestFitsTheGpusAgeAndALaunchSetByHand) {
  if (variants_on("blur", "cuda").empty()) GTEST_SKIP() << "built without CUDA";
  auto best = [](int architecture, const char* op, LaunchRequest launch = {}) {
    GpuModel model;
    model.architecture = architecture;
    Services gpu;
    gpu.backends.add(std::make_unique<HostBackend>(BackendInfo{.name = "cuda", .model = model},
                                                   std::make_unique<HostLauncher>()));
    return make_plan({flat({8, 8}, {}), op, "best", "cuda", {}, launch}, gpu)->job.variant;
  };
  EXPECT_EQ(best(75, "blur"), "tensor");
  EXPECT_EQ(best(61, "blur"), "registers");
  EXPECT_EQ(best(75, "blur", {.block = Dim3{64}}), "registers");
  EXPECT_EQ(best(75, "sort"), "staged");
  EXPECT_EQ(best(75, "sort", {.grid = Dim3{3}}), "radix");
}

}  // namespace
}  // namespace warpglass::test
