#include <algorithm>
#include <bit>

#include "core/analysis/accesses/layout.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/analysis/requests.hpp"
#include "core/analysis/trace.hpp"
#include "cuda/capture/workspace.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

PlanPtr plan_of(const char* op, const char* variant, Size size, LaunchRequest launch = {}) {
  const Operation& operation = find_operation(op);
  Settings settings;
  if (operation.takes_arrays())
    settings = operation.inputs[0].axes.size() == 1 && !operation.add_lengths ? Settings{{"n", 40'000}}
                                                                              : operation.trials[0];
  return make_plan({noise(size), op, variant, "emulator", settings, launch}, services());
}

Inspection inspect(const PlanPtr& plan, PixelAt pixel) { return plan->analyzer->inspect(*plan, pixel, {}); }

Request strided(Space space, int bytes, std::int64_t first, std::int64_t stride) {
  Request request{.space = space, .bytes = bytes};
  for (unsigned lane = 0; lane < warp_size; ++lane) request.offsets[lane] = first + stride * lane;
  return request;
}

TEST(Requests, CountSectorsAndTheirUse) {
  EXPECT_EQ(cost_text(strided(Space::input, 4, 0, 4)), "4 sectors, 100% used");
  EXPECT_EQ(cost_text(strided(Space::input, 4, 4, 4)), "5 sectors, 80% used");
  EXPECT_EQ(cost_text(strided(Space::input, 4, -8, 4)), "5 sectors, 80% used");
  EXPECT_EQ(cost_text(strided(Space::input, 8, 0, 4096)), "32 sectors, 25% used");
  EXPECT_EQ(cost_text(strided(Space::input, 16, 24, 0)), "2 sectors, 25% used");
}

TEST(Requests, CountBankConflicts) {
  for (const auto& [bytes, stride, ways] : std::initializer_list<std::array<int, 3>>{{4, 4, 1},
                                                                                     {4, 0, 1},
                                                                                     {4, 8, 2},
                                                                                     {4, 128, 32},
                                                                                     {4, 132, 1},
                                                                                     {1, 1, 1},
                                                                                     {8, 8, 1},
                                                                                     {16, 16, 1},
                                                                                     {16, 32, 2}})
    EXPECT_EQ(conflict_ways(strided(Space::shared, bytes, 0, stride)), ways)
        << bytes << " bytes, " << stride << " apart";
}

// As Nsight Compute counts them on an H100.
TEST(Requests, ServeWideLoadsOfPairedLanesTogether) {
  Request request = strided(Space::shared, 8, 0, 0);
  for (unsigned lane = 0; lane < warp_size; ++lane)
    request.offsets[lane] = 8 * (lane / 2 % 8 + lane / 16 * 16);
  EXPECT_EQ(bank_use(request).conflicts, 1);
  request.use = Use::write;
  EXPECT_EQ(bank_use(request).conflicts, 0);
  EXPECT_EQ(bank_use(strided(Space::shared, 16, 0, 32)).conflicts, 4);
}

TEST(Inspector, NamesTheThreadAndShowsItsArithmetic) {
  const Inspection found = inspect(plan_of("gray", "textbook", {200, 120}), {197, 35});
  EXPECT_EQ(found.block_index, (Dim3{12, 2, 0}));
  EXPECT_EQ(found.thread_index, (Dim3{5, 3, 0}));
  EXPECT_EQ(std::pair(found.warp, found.lane), std::pair(1U, 21U));
  EXPECT_EQ(found.arithmetic.at(0), "x = blockIdx.x * blockDim.x + threadIdx.x = 12 * 16 + 5 = 197");
  EXPECT_EQ(found.sectors_read, 2);
  EXPECT_EQ(found.spare_threads, 8 * 16);
  EXPECT_EQ(found.spare_pixels.at(0).x, 200);
  EXPECT_EQ(found.grid_reach, (Size{208, 128}));
  ASSERT_EQ(found.requests.size(), 2);
  const std::string_view source = find_variant("gray", "textbook", "emulator").source();
  EXPECT_EQ(found.requests[0].line, 1 + std::ranges::count(source.substr(0, source.find("in[y")), '\n'));
}

TEST(Inspector, SeesWhatTheBlockShapeDoesToSectors) {
  for (const auto& [block, sectors] :
       {std::pair{Dim3{32, 8}, 4U}, {Dim3{4, 8}, 8U}, {Dim3{1, 256}, 32U}, {Dim3{1, 1}, 1U}})
    EXPECT_EQ(inspect(plan_of("gray", "textbook", {512, 512}, {block}), {100, 300}).sectors_read, sectors);
}

TEST(Inspector, UsesTheKernelsOwnNamesForTurnedAxes) {
  const Inspection transposed = inspect(plan_of("transpose", "textbook", {200, 120}), {35, 70});
  EXPECT_EQ(transposed.arithmetic.at(0), "x = blockIdx.x * blockDim.x + threadIdx.x = 2 * 32 + 6 = 70");
  EXPECT_EQ(transposed.arithmetic.at(2), "output = x * height + y = 70 * 120 + 35 = 8435");
  const Inspection swapped = inspect(plan_of("gray", "swapped-axes", {200, 120}), {35, 70});
  EXPECT_TRUE(contains(swapped.arithmetic.at(0), "y = blockIdx.x"));
}

TEST(Inspector, FollowsAStridingThreadAndAGridThatIsTooSmall) {
  const Inspection found = inspect(plan_of("gray", "grid-stride", {100, 100}, {Dim3{64}, Dim3{5}}), {7, 50});
  EXPECT_EQ(std::pair(found.block_index.x, found.thread_index.x), std::pair(5007U % 320 / 64, 5007U % 64));
  EXPECT_EQ(found.arithmetic.at(1), "i + 15 strides of 320 = 5007");
  EXPECT_FALSE(inspect(plan_of("gray", "textbook", {100, 100}, {{}, Dim3{2, 2}}), {50, 50}).found);
  EXPECT_TRUE(contains(failure_of([] { inspect(plan_of("transpose", "tiled", {100, 40}), {50, 0}); }),
                       "outside the output of 40 x 100"));
}

TEST(Inspector, SeesPaddingCureABankConflict) {
  for (const auto& [variant, worst] : {std::pair{"tiled", 32}, {"padded", 1}}) {
    int ways = 0;
    for (const Request& request : inspect(plan_of("transpose", variant, {128, 96}), {40, 70}).requests) {
      if (request.space == Space::shared) ways = std::max(ways, conflict_ways(request));
    }
    EXPECT_EQ(ways, worst);
  }
}

std::vector<const Variant*> all_rungs() {
  std::vector<const Variant*> rungs;
  for (const Operation* operation : operations()) {
    for (const Variant* variant : variants_on(operation->name, "emulator")) {
      if (variant->spec.kind == Kind::rung && !variant->spec.nested &&
          (variant->spec.least_architecture == 0 || variant->runs_on("cuda")))
        rungs.push_back(variant);
    }
  }
  return rungs;
}

TEST(Layout, ExtrapolatesToWhatRecordingEveryBlockFinds) {
  int extrapolated = 0;
  for (const Variant* variant : all_rungs()) {
    if (variant->op == "pi") continue;  // it touches no picture
    SCOPED_TRACE(variant->path);
    const PlanPtr plan = plan_of(variant->op.c_str(), variant->name.c_str(), {333, 131});
    const auto workspace = capture::make_workspace(*plan);
    const Survey quick = survey(*workspace, true, {});
    const Survey full = survey(*workspace, false, {});
    extrapolated += quick.extrapolated ? 1 : 0;
    ASSERT_EQ(quick.layout.layers.size(), full.layout.layers.size());
    const auto block = [](Pixel word) { return std::bit_cast<Owner>(word).block(); };
    for (std::size_t i = 0; i < full.layout.layers.size(); ++i)
      EXPECT_TRUE(std::ranges::equal(quick.layout.layers[i].pixels(), full.layout.layers[i].pixels(), {},
                                     block, block));
    const Image& owners = full.layout.layers[plan->operation->is_traced_by_reading() ? 1 : 0];
    EXPECT_TRUE(std::ranges::all_of(owners.pixels().first(plan->inspected_size().pixels()),
                                    [](Pixel word) { return std::bit_cast<Owner>(word).exists(); }));
  }
  EXPECT_GT(extrapolated, 15);
}

TEST(Layout, KnowsWhereAPixelThatDependsOnTheDataWent) {
  const PlanPtr plan = plan_of("sort", "radix", {128, 64});
  const Result sorted = Runner(services()).check(plan, {});
  for (const PixelAt at : {PixelAt{5, 3}, {100, 40}, {127, 63}}) {
    const auto from =
        std::ranges::find(plan->inputs.picture().pixels(), sorted.outputs.picture().row(at.y)[at.x]) -
        plan->inputs.picture().pixels().begin();
    const Inspection found = inspect(plan, at);
    EXPECT_EQ(found.block_index.x * 4 + found.warp, from / 1024);
    EXPECT_EQ(found.lane, from % 32);
  }
}

TEST(PerformanceReport, CountsExactlyWhenEveryBlockIsRecorded) {
  const PerformanceReport why = explain(plan_of("gray", "textbook", {256, 256}), nullptr, 1e18, {});
  EXPECT_EQ(why.cost.load_sectors, 256 * 256 / 8);
  EXPECT_EQ(why.arithmetic, 256 * 256 * 5);
  EXPECT_EQ(why.cost.idle_lanes(), 0);
  EXPECT_EQ(
      explain(plan_of("gray", "textbook", {256, 256}, {Dim3{8, 1}}), nullptr, 1e5, {}).cost.idle_lanes(),
      0.75);
}

// Its PTX loads each pixel twice, as bytes and as a word.
TEST(PerformanceReport, CountsALoadOnceAsTheAssemblerMakesIt) {
  EXPECT_EQ(explain(plan_of("stats", "tree", {256, 256}), nullptr, 1e18, {}).cost.load_sectors,
            256 * 256 / 8);
}

TEST(PerformanceReport, NamesTheFaultThatEachRungIsKnownFor) {
  for (const auto& [op, variant, fault] :
       std::initializer_list<std::array<const char*, 3>>{{"gray", "thread-per-row", "of the 132 SMs"},
                                                         {"transpose", "textbook", "scattered"},
                                                         {"transpose", "tiled", "Bank conflicts"},
                                                         {"stats", "textbook", "atomics"},
                                                         {"blur", "constant", "Instructions are the limit"}})
    EXPECT_TRUE(contains(explain(plan_of(op, variant, {1920, 1080}), nullptr, 1e5, {}).bottleneck(), fault));
}

TEST(Occupancy, NamesItsLimit) {
  const auto of = [](unsigned threads, int registers, std::size_t shared) {
    const Occupancy occupancy = occupancy_of(find_gpu_model("h100"), threads, registers, shared);
    return std::pair(occupancy.blocks, occupancy.limit);
  };
  EXPECT_EQ(of(256, 16, 0), std::pair(8, std::string("threads")));
  EXPECT_EQ(of(32, 16, 0), std::pair(32, std::string("block slots")));
  EXPECT_EQ(of(128, 62, 0), std::pair(8, std::string("registers")));
  EXPECT_EQ(of(128, 16, 48 * 1024), std::pair(4, std::string("shared memory")));
}

TEST(Occupancy, AgreesWith_cuda) {
  if (const std::string reason = why_unavailable("cuda"); !reason.empty()) GTEST_SKIP() << reason;
  int compared = 0;
  for (const Variant* variant : all_rungs()) {
    for (const LaunchRequest& wanted : std::initializer_list<LaunchRequest>{
             {}, {Dim3{32}}, {Dim3{96}}, {Dim3{20, 7}}, {Dim3{512}}, {{}, {}, 9000}, {{}, {}, 30'000}}) {
      const PlanPtr plan =
          make_plan({noise({64, 64}), variant->op, variant->name, "cuda", {}, wanted}, services());
      if (plan->refusal) continue;
      const Launch& launch = plan->launches[0];
      const KernelFacts facts = plan->backend->kernel_facts(*plan, 0);
      EXPECT_EQ(occupancy_of(*plan->backend->info().model, static_cast<unsigned>(launch.block.count()),
                             facts.registers, facts.static_shared_bytes + launch.shared_bytes)
                    .blocks,
                facts.resident_blocks)
          << variant->path;
      ++compared;
    }
  }
  EXPECT_GT(compared, 150);
}

class Traces : public testing::TestWithParam<const char*> {};

TEST_P(Traces, HoldEveryBlockOnceAndKeepPassesInOrder) {
  if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  for (const Variant* variant : all_rungs()) {
    SCOPED_TRACE(variant->path);
    const PlanPtr plan = make_plan({noise({200, 120}), variant->op, variant->name, GetParam()}, services());
    const Trace trace = trace_of(plan, nullptr, false, {});
    EXPECT_EQ(trace.simulated(), !plan->on_gpu());
    ASSERT_EQ(trace.schedule.runs.size(), trace.layout.blocks());
    std::uint32_t earlier_launches_end = 0;
    for (const LaidOutLaunch& launch : trace.layout.launches) {
      const auto runs = std::span(trace.schedule.runs)
                            .subspan(launch.first_block, static_cast<std::size_t>(launch.grid.count()));
      EXPECT_TRUE(std::ranges::all_of(runs, [&](const BlockRun& run) {
        return run.start >= earlier_launches_end && run.end >= run.start &&
               run.sm < trace.schedule.multiprocessors;
      }));
      earlier_launches_end = std::ranges::max(runs, {}, &BlockRun::end).end;
    }
  }
}

TEST_P(Traces, SampleAHugeGrid) {
  if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  const Trace trace =
      trace_of(make_plan({noise({1000, 600}), "gray", "textbook", GetParam(), {}, {Dim3{1, 1}}}, services()),
               nullptr, false, {});
  EXPECT_EQ(trace.schedule.every, 3);
  EXPECT_EQ(trace.schedule.runs.size(), 200'000);
}

INSTANTIATE_TEST_SUITE_P(On, Traces, testing::Values("emulator", "cuda"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace warpglass::test
