#include <algorithm>
#include <fstream>

#include "core/analysis/replay/export.hpp"
#include "core/base/deflate.hpp"
#include "core/media/save.hpp"
#include "tests/unit/lab_support.hpp"

namespace warpglass::test {
namespace {

using command::StudyAction;
using State = SweepPoint::State;

std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(Sweep, RanksOnlyRightResultsAndMarksTies) {
  const Sweep sweep{{},
                    {{{1}, {}, State::wrong, 1, 0},
                     {{2}, {}, State::right, 100, 2},
                     {{4}, {}, State::right, 103, 2},
                     {{8}, {}, State::right, 108, 2},
                     {{16}, {}, State::right, 200, 150},
                     {{2}, Dim3{9}, State::right, 50, 0}}};
  EXPECT_EQ(sweep.best(), &sweep.points[1]);
  EXPECT_EQ(sweep.best(true), &sweep.points[5]);
  std::vector<bool> ties;
  ties.reserve(sweep.points.size());
  for (const SweepPoint& point : sweep.points) ties.push_back(sweep.ties(point));
  EXPECT_EQ(ties, (std::vector{false, true, true, false, false, true}));
}

TEST(Scaling, FindsTheCrossoverOnlyForARealGpu) {
  Scaling scaling;
  for (const auto& [side, cpu_us] : {std::pair{10, 1.0}, {100, 100.0}, {1000, 10'000.0}})
    scaling.points.push_back(
        {{side, side}, true, {.cpu_best = cpu_us, .round_trip = 2 * cpu_us, .kernel = 10}});
  EXPECT_NEAR(scaling.crossover(&Medians::kernel, &Medians::cpu_best).value_or(0), 1000, 1e-6);
  EXPECT_FALSE(scaling.crossover(&Medians::round_trip, &Medians::cpu_best));
  scaling.setup.origin = Origin::emulated;
  EXPECT_FALSE(scaling.crossover(&Medians::kernel, &Medians::cpu_best));
}

TEST(Pins, AreNeverComparedAcrossEmulation) {
  const Pin fast{{}, true, {.kernel = 10}};
  Pin slow{{}, true, {.kernel = 40}};
  EXPECT_EQ(speed_over(fast, slow), 4);
  slow.setup.origin = Origin::emulated;
  EXPECT_FALSE(speed_over(fast, slow));
}

TEST_F(LabTest, ASweepWithAFixedGridFindsTheShapesThatCoverThePicture) {
  const Snapshot& state = after({command::SetLaunch{{.grid = Dim3{10, 10}}}, StudyAction::start_sweep});
  const Sweep& sweep = *state.studies.history.sweeps.at(0);
  EXPECT_EQ(sweep.done(), 66);
  for (const SweepPoint& point : sweep.points)
    EXPECT_EQ(point.state, point.block.x >= 16 && point.block.y >= 9 ? State::right : State::wrong);
}

TEST_F(LabTest, AStoppedSweepKeepsWhatItHas) {
  const Studies& studies = after({command::Resize{{1920, 1080}}}).studies;
  lab.send(StudyAction::start_sweep);
  run_until(lab, [&] { return studies.history.sweeps.at(0)->done() > 0; });
  const std::size_t done = studies.history.sweeps[0]->done();
  EXPECT_FALSE(after({StudyAction::stop_study}).studies.sweeping);
  EXPECT_EQ(studies.history.sweeps.at(0)->done(), done);
}

TEST_F(LabTest, AFinishedSweepOutlivesAnotherThatIsStopped) {
  const Studies& studies = after({StudyAction::start_sweep}).studies;
  const auto finished = studies.history.sweeps.at(0);
  EXPECT_EQ(after({StudyAction::start_sweep, StudyAction::stop_study}).studies.history.sweeps,
            Kept<Sweep>{finished});
  ASSERT_EQ(after({StudyAction::start_sweep}).studies.history.sweeps.size(), 1);
  EXPECT_NE(studies.history.sweeps[0], finished);
}

TEST_F(LabTest, WhatIsKeptOfOnePictureIsNotShownForAnother) {
  after({command::SetExtras{{.replay = true}}});
  const auto kept = after({StudyAction::keep_trace, StudyAction::pin_result}).studies.history.traces.at(0);
  EXPECT_NE(after({command::OpenPattern{Pattern::flat}}).studies.trace.answer, kept);
  const Kept<Pin>& pins = after({StudyAction::pin_result}).studies.history.pins;
  EXPECT_FALSE(speed_over(*pins.at(0), *pins.at(1)));
}

TEST_F(LabTest, AReplayUncoversTheOutputInTheSchedulesOrder) {
  const Snapshot& state =
      after({command::ChooseSource{&find_gpu_model("toy"), false}, command::SetExtras{{.replay = true}}});
  const Replay replay(state.studies.trace.answer, ColourBy::sm);
  EXPECT_EQ(replay.running_at(replay.span_ns() / 3), 16);
  EXPECT_EQ(replay.lanes(), 4);
  const auto uncovered = [&](double share) {
    std::vector<Pixel> canvas(160 * 90);
    ReplayPainter().paint(replay, {flat({160, 90}, {0, 0, 0, 255}), flat({160, 90}, {255, 0, 0, 255})},
                          {{160, 90}}, replay.span_ns() * share, std::nullopt, canvas);
    const auto red = [](Pixel p) { return p.r > 150 && p.r > p.g + 60; };
    return std::pair(red(canvas[5 * 160 + 5]), red(canvas[85 * 160 + 155]));
  };
  EXPECT_EQ(uncovered(0), std::pair(false, false));
  EXPECT_EQ(uncovered(0.6), std::pair(true, false));
  EXPECT_EQ(uncovered(1), std::pair(true, true));
}

class LabFileTest : public LabTest {
 protected:
  LabFileTest() {
    save_image(noise({64, 48}), folder.path("noise.png"));
    after({command::OpenFile{folder.path("noise.png")}});
    after({command::SelectOperation{"blur"}, command::SetSetting{"radius", 2},
           command::SetLaunch{{Dim3{8, 4}}}, command::SetExtras{{.replay = true, .why = true}},
           StudyAction::start_sweep});
    after({StudyAction::pin_result, command::SaveLab{path}});
  }

  TemporaryFolder folder;
  std::string path = folder.path("saved.wglab");
};

TEST_F(LabFileTest, OpensWholeAndLabelled) {
  const Snapshot before = lab.snapshot();
  after({command::OpenPattern{Pattern::flat}, command::SelectOperation{"copy"}});
  const Snapshot& state = after({command::OpenFile{path}});
  EXPECT_TRUE(std::ranges::equal(state.picture.image.pixels(), before.picture.image.pixels()));
  EXPECT_EQ(state.picture.name(), "noise.png");
  EXPECT_TRUE(setup_of(*state.plan).same_launch(setup_of(*before.plan)));
  const Trace& trace = *state.studies.trace.answer;
  EXPECT_TRUE(trace.setup.recorded);
  EXPECT_EQ(trace.span_ns(), before.studies.trace.answer->span_ns());
  EXPECT_TRUE(std::ranges::equal(trace.layout.layers[0].pixels(),
                                 before.studies.trace.answer->layout.layers[0].pixels()));
  // What was measured here stays, once; what a file brought gives way to the next file's.
  EXPECT_EQ(after({command::OpenFile{path}}).studies.history.pins.size(), 1);
  EXPECT_EQ(state.studies.history.traces.size(), 1);
  const LabFile file = open_lab(path).file;
  EXPECT_EQ(file.history.pins.at(0)->times.kernel, state.studies.history.pins[0]->times.kernel);
  EXPECT_EQ(file.history.sweeps.at(0)->best()->median_us,
            state.studies.history.sweeps.at(0)->best()->median_us);
}

TEST_F(LabFileTest, ADamagedOrNewerFileChangesNothing) {
  const std::string good = contents_of(path);
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  const PlanPtr plan = lab.snapshot().plan;
  for (const auto& [bytes, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {flipped, "damaged"},
           {good.substr(0, good.size() - 9), "cut short"},
           {good + "x", "damaged"},
           {"WGLAB 2\n" + good.substr(8), "newer Warpglass"},
           {"hello", "not a Warpglass lab"},
           {"", "empty"}}) {
    const Snapshot& state = after({command::OpenFile{folder.write("bad.wglab", bytes)}});
    EXPECT_TRUE(contains(state.notice.value_or(Notice{}).text, cause));
    EXPECT_EQ(state.plan, plan);
    EXPECT_EQ(state.studies.history.pins.size(), 1);
  }
}

TEST_F(LabFileTest, ContentsThatMakeNoSenseAreRefusedDespiteAGoodChecksum) {
  const std::string good = store::inflated(contents_of(path).substr(8), 1U << 30U);
  for (const auto& [from, to] : {std::pair{R"("every":1)", R"("every":0)"},
                                 {R"("layer":0)", R"("layer":7)"},
                                 {R"("multiprocessors":132,"runs)", R"("multiprocessors":  2,"runs)"},
                                 {R"("height":48,"rows)", R"("height":49,"rows)"},
                                 {R"("correct":true)", R"("correct":"no")"}}) {
    std::string changed = good;
    changed.replace(changed.find(from), std::string_view(from).size(), to);
    EXPECT_TRUE(contains(failure_of([&] { decode_lab("WGLAB 1\n" + store::deflated(changed, 1)); }),
                         "makes no sense"))
        << to;
  }
}

TEST(LabFile, Version1StillOpens) {
  const OpenedLab lab = open_lab(WARPGLASS_FIXTURES "/version-1.wglab");
  EXPECT_EQ(lab.file.job.title(), "blur separable, radius 2, sigma 1, block 32 x 4, 96 x 54");
  EXPECT_EQ(lab.picture.name(), "small.png");
  const History& history = lab.file.history;
  EXPECT_TRUE(contains(history.traces.at(0)->setup.label(), "Recorded on NVIDIA H100"));
  EXPECT_EQ(history.traces[0]->layout.blocks(), 2 * 3 * 14);
  EXPECT_GT(history.reports.at(0)->registers, 0);
  EXPECT_EQ(history.sweeps.at(0)->done(), 66);
  EXPECT_GT(history.scalings.at(0)->points.at(0).times.round_trip, 0);
  EXPECT_EQ(history.pins.size(), 7);
}

TEST_F(LabTest, EveryRecordingOpensOnItsReplay) {
  ASSERT_GE(recording_names().size(), 3);
  for (const std::string& name : recording_names()) {
    const Snapshot& state = after({command::OpenRecording{name}});
    ASSERT_TRUE(state.studies.trace.answer) << name;
    EXPECT_TRUE(contains(state.studies.trace.answer->setup.label(), "Recorded on NVIDIA H100"));
    EXPECT_TRUE(state.result()->correct());
  }
}

}  // namespace
}  // namespace warpglass::test
