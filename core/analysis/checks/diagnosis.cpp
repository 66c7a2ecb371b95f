#include "core/analysis/checks/diagnosis.hpp"

#include <algorithm>

#include "core/analysis/checks/advice.hpp"
#include "core/analysis/checks/checkers.hpp"
#include "core/analysis/checks/flaw_hints.hpp"
#include "core/analysis/checks/sampling.hpp"
#include "core/analysis/checks/work_counter.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// A step is one instruction of one warp, in the debug build. This many are about half a second's work.
constexpr double steps_watched = 2.5e7;
// A minute on the interpreter; a second on a small GPU.
constexpr double most_steps_in_launch = 4e10;
// A few hundred thousand pixels, one after another, each waiting for memory.
constexpr double most_steps_in_gpu_thread = 4e7;

// Room for one thread to do the whole picture, or for each to do a wide stencil.
double most_steps_in_block(const Plan& plan, const Launch& launch) {
  const double side =
      plan.operation->reach != nullptr ? 2 * plan.operation->reach(plan.work(nullptr, nullptr)) + 1 : 1;
  return 3e7 + 300 * static_cast<double>(plan.size.pixels()) + 20 * launch.block.count() * side * side;
}

class Diagnoser {
 public:
  Diagnoser(Workspace& workspace, Depth depth)
      : workspace_(&workspace),
        plan_(&workspace.plan()),
        code_(code_only(plan_->variant->source())),
        checkers_(plan_, workspace.source_flaws()),
        quick_(depth == Depth::quick),
        work_(*plan_),
        observers_(checkers_.all.begin(), checkers_.all.end()) {
    if (plan_->operation->exercise && !quick_) observers_.push_back(&work_);
  }

  Diagnosis run() {
    const Size size = plan_->size;
    const auto failure = attempt([&] {
      try {
        workspace_->open_all(checkers_.unset, [&](OpenLaunch& open) { watch_launch(open); });
        if (!quick_ && launches_seen_ != 0 && size.width >= 256 && size.height >= 256)
          workspace_->open(0, {}, [&](OpenLaunch& open) { diagnosis_.findings = advise(open, size); });
      } catch (const FlawLog::Ended&) {
        diagnosis_.sampled = false;
      }
    });
    diagnosis_.sampled = diagnosis_.sampled || checkers_.races.has_forgotten;
    for (const Tally& tally : checkers_.log.tallies) {
      if (tally.region.space == Space::output &&
          (tally.flaw == Flaw::repeated_write || tally.flaw == Flaw::write_against_write))
        diagnosis_.overlap_hint = overlap_hint(tally, code_);
      if (!checkers_.log.is_told_by_another(tally)) report(tally);
    }
    if (plan_->operation->exercise) diagnosis_.counts = work_.counts();
    diagnosis_.write_line = checkers_.log.write_line;
    if (failure) diagnosis_.findings.push_back(finding_for(*failure, size));
    diagnosis_.cut_short = failure && failure->detail() == Detail::unsupported;
    if (quick_ && plan_->on_gpu() && checkers_.counter.most_in_warp > most_steps_in_gpu_thread) {
      diagnosis_.findings.push_back(
          {FindingKind::timeout,
           at_size(size) +
               "one thread does so much that it could freeze the display. Try more threads, or a smaller picture."});
    }
    return std::move(diagnosis_);
  }

 private:
  void report(Tally tally) {
    if (const auto& exercise = plan_->operation->exercise) {
      if (tally.flaw == Flaw::double_precision &&
          std::ranges::count(exercise->arguments, ElementType::float64, &ExerciseArgument::element) != 0)
        return;
      // The Shared slider does not reach an exercise's launch.
      if (tally.flaw == Flaw::past_end && tally.region.space == Space::shared && tally.region.name.empty())
        tally.hint = fmt::format(
            "The launch gives it {}. An array with a fixed size, such as __shared__ int a[256], does not depend on the launch.",
            counted(static_cast<double>(tally.region.bytes), "byte"));
    }
    diagnosis_.findings.push_back(finding_of(std::move(tally), plan_->size, diagnosis_.sampled, code_));
  }

  void watch_launch(OpenLaunch& open) {
    const bool first = ++launches_seen_ == 1;
    work_.count_launch();
    const StepCounter& counter = checkers_.counter;
    // Host code that chooses its own launches may look at their results.
    const bool needed_whole =
        !quick_ && (plan_->variant->own_launch || launches_seen_ < plan_->launches.size());
    // As with hundreds of passes.
    const bool spent = counter.steps > 4 * steps_watched;
    diagnosis_.sampled = diagnosis_.sampled || spent;
    if ((!first && quick_) || (spent && !plan_->variant->own_launch)) return;
    if (first) diagnosis_.launch_line = open.launch.line;
    checkers_.begin_launch(open.launch);
    const double steps_before = counter.steps;
    const double blocks_before = counter.blocks;
    const auto choose = [&](std::size_t block) {
      const double watched = counter.blocks - blocks_before;
      if (watched >= 4 &&
          (counter.steps - steps_before) / watched * open.launch.grid.count() > most_steps_in_launch)
        throw Failure(
            Cause::too_slow,
            "It would take minutes on the emulator, and could freeze a display. Is each thread doing too much?")
            .on_line(open.launch.line);
      if (counter.steps < (quick_ ? 1 : steps_watched) ||
          (!spent && tells_most(open.launch.grid, block, quick_ ? 2 : 24)))
        return OpenLaunch::Treatment::watch;
      diagnosis_.sampled = true;
      checkers_.unset.forget_global_memory();
      return needed_whole ? OpenLaunch::Treatment::run : OpenLaunch::Treatment::skip;
    };
    open.run_blocks(choose, observers_, most_steps_in_block(*plan_, open.launch));
  }

  Workspace* workspace_;
  const Plan* plan_;
  std::string code_;
  Checkers checkers_;
  bool quick_;
  WorkCounter work_;
  std::vector<Observer*> observers_;
  Diagnosis diagnosis_;
  std::size_t launches_seen_ = 0;
};

}  // namespace

Diagnosis diagnose(Workspace& workspace, Depth depth) { return Diagnoser(workspace, depth).run(); }

}  // namespace warpglass
