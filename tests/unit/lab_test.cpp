#include <algorithm>
#include <thread>

#include "core/media/load.hpp"
#include "core/run/host_backend.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "tests/unit/lab_support.hpp"

namespace warpglass::test {
namespace {

TEST_F(LabTest, KeepsTheCpuBaselinesWhenOnlyTheLaunchChanges) {
  const std::size_t runs = lab.cpu_runs();
  const Samples plain = lab.snapshot().readings.timings.cpu_plain;
  const Snapshot& state = after({command::SetLaunch{{.block = Dim3{8, 4}}}, command::SelectVariant{"wide"}});
  EXPECT_TRUE(state.result()->correct());
  EXPECT_EQ(lab.cpu_runs(), runs);
  EXPECT_EQ(state.readings.timings.cpu_plain, plain);
  after({command::SelectOperation{"copy"}});
  EXPECT_GT(lab.cpu_runs(), runs);
}

TEST_F(LabTest, EndsOnTheNewestRequest) {
  for (unsigned x = 1; x <= 200; ++x) {
    lab.send(command::SetLaunch{{.block = Dim3{x, 2}}});
    lab.update();
    lab.dispatch();
  }
  EXPECT_EQ(after({}).result()->plan->block(), (Dim3{200, 2}));
}

TEST_F(LabTest, RemembersEachVariantsLaunch) {
  after({command::SetLaunch{{.block = Dim3{8, 4}}}});
  EXPECT_EQ(after({command::SelectVariant{"wide"}}).plan->block(), Dim3{256});
  EXPECT_EQ(after({command::SelectVariant{"textbook"}}).plan->block(), (Dim3{8, 4}));
}

TEST_F(LabTest, ShowsNoOutputAndNoTimeForARefusedLaunch) {
  const Snapshot& state = after({command::SetLaunch{{.block = Dim3{64, 64}}}});
  EXPECT_TRUE(state.result()->failure);
  EXPECT_EQ(state.shown(), nullptr);
  EXPECT_TRUE(state.readings.timings.kernel.empty());
}

TEST_F(LabTest, KeepsItsPictureAndSettingsAfterBadInput) {
  const RunRequest before = after({command::SetLaunch{{.block = Dim3{8, 4}}}}).plan->job;
  for (const Command& bad :
       std::initializer_list<Command>{command::OpenFile{"/no/such/picture.png"}, command::Resize{{70'000, 1}},
                                      command::SelectVariant{"nope"}, command::SetSetting{"nope", 1},
                                      command::SaveOutput{"/no/such/folder/out.png"}}) {
    const Snapshot& state = after({command::DismissNotice{}, bad});
    EXPECT_TRUE(state.notice && state.notice->is_error) << bad.index();
    EXPECT_TRUE(state.plan->job == before) << bad.index();
  }
}

TEST_F(LabTest, SavesUnwrittenPixelsAsTransparent) {
  const TemporaryFolder folder;
  after({command::SetLaunch{{.grid = Dim3{2, 3}}}});
  after({command::SaveOutput{folder.path("out.png")}});
  EXPECT_EQ(std::ranges::count(load_image(folder.path("out.png")).pixels(), 255, &Pixel::a), 32 * 48);
}

TEST_F(LabTest, TimesEveryRung) {
  run_until(lab, [&] { return lab.ladder_complete(); });
  EXPECT_GE(lab.snapshot().readings.ladder.size(), 5U);
  for (const auto& [name, entry] : lab.snapshot().readings.ladder)
    EXPECT_TRUE(entry.correct && !entry.kernel.empty()) << name;
}

TEST_F(LabTest, KeepsABoundedNumberOfLiveTimes) {
  for (int i = 0; i < 1000; ++i) lab.send(command::ReportLiveTimes{lab.snapshot().plan, {7}});
  EXPECT_EQ(after({}).readings.timings.kernel, Samples(120, 7));
}

// Stands in for a GPU whose every launch faults.
class FaultingLauncher final : public HostLauncher {
 public:
  void launch(const Launch& /*launch*/, void** /*arguments*/) override {
    fail(Cause::device_lost, "It broke.");
  }
};

TEST(LabAfterAFault, CarriesOnWithTheEmulator) {
  Services faulting;
  faulting.backends.add(std::make_unique<HostBackend>(BackendInfo{"cuda", Processor::gpu},
                                                      std::make_unique<FaultingLauncher>()));
  add_emulator_backend(faulting.backends);
  add_cpu_backend(faulting.backends);
  if (!find_variant("gray", "textbook", "cuda").runs_on("cuda")) GTEST_SKIP() << "built without CUDA";

  Lab lab(faulting, open_picture("", Size{32, 32}), {.variant = "textbook", .launch = {.block = Dim3{8, 4}}});
  run_until(lab, [&] { return lab.settled(); });
  const Snapshot& state = lab.snapshot();
  EXPECT_EQ(state.device_fault, "It broke.");
  EXPECT_EQ(state.plan->job.backend, "emulator");
  EXPECT_EQ(state.plan->block(), (Dim3{8, 4}));
  EXPECT_TRUE(state.result()->correct());

  lab.send(command::SelectBackend{"cuda"});
  lab.update();
  EXPECT_EQ(state.plan->job.backend, "emulator");
}

// Stands in for a CPU baseline that runs out of memory.
class StarvedLauncher final : public HostLauncher {
 public:
  void stop_if_cancelled() override { fail(Cause::out_of_memory, "No memory."); }
};

TEST(LabAfterAFailedTiming, KeepsTheResult) {
  Services starved;
  add_emulator_backend(starved.backends);
  starved.backends.add(
      std::make_unique<HostBackend>(BackendInfo{"cpu"}, std::make_unique<StarvedLauncher>()));
  Lab lab(starved, open_picture("", Size{32, 32}), {.variant = "textbook"});
  run_until(lab, [&] { return lab.settled(); });
  EXPECT_TRUE(lab.snapshot().result()->correct());
  ASSERT_TRUE(lab.snapshot().notice);
  EXPECT_EQ(lab.snapshot().notice->text, "Timing has stopped. No memory.");
}

}  // namespace
}  // namespace warpglass::test
