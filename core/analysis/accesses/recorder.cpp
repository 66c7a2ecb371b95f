#include "core/analysis/accesses/recorder.hpp"

#include <algorithm>
#include <numeric>

#include "core/analysis/accesses/inspect.hpp"
#include "core/analysis/accesses/warp_log.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/analysis/trace.hpp"
#include "core/base/parallel.hpp"

namespace warpglass {
namespace {

LaunchProfile profile_launch(OpenLaunch& open, double accesses, const std::stop_token& stop) {
  const std::size_t count = open.blocks();
  // Stepping by the golden ratio spreads any number of samples evenly, and falls in with no row length.
  std::size_t step = count * 618'034 / 1'000'000 + 1;
  while (std::gcd(step, count) != 1) ++step;
  const auto sample = [&](std::size_t i) {
    return static_cast<std::uint32_t>((count / 3 + i * step) % count);
  };

  CostCounter first;
  LaunchProfile profile;
  profile.blocks.emplace_back(sample(0), first.record(open, sample(0)));
  profile.static_shared_bytes = open.static_shared_bytes;
  const double effort = std::max({first.accesses(), 2 * open.launch.block.count(),
                                  profile.blocks[0].second.lane_instructions / 16, 64.0});
  profile.blocks.resize(
      static_cast<std::size_t>(std::clamp(accesses / effort, 1.0, static_cast<double>(count))));
  parallel_for(profile.blocks.size() - 1, profile.blocks.size() / 64,
               [&](std::size_t begin, std::size_t end) {
                 throw_if_cancelled(stop);
                 CostCounter counter;
                 for (std::size_t i = begin + 1; i <= end; ++i)
                   profile.blocks[i] = {sample(i), counter.record(open, sample(i))};
               });
  std::ranges::sort(profile.blocks, {}, [](const auto& block) { return block.first; });
  for (const auto& [number, cost] : profile.blocks) profile.sampled += cost;
  return profile;
}

class Recorder final : public AccessRecorder {
 public:
  explicit Recorder(WorkspaceMaker make_workspace) : make_workspace_(make_workspace) {}

  Trace trace(const PlanPtr& plan, const GpuModel* model, bool with_layers,
              const Progress& progress) override {
    return make_trace(*this, plan, model, with_layers, progress);
  }

  PerformanceReport explain(const PlanPtr& plan, const GpuModel* model, double accesses,
                            const Progress& progress) override {
    return explain_launch(*this, plan, model, accesses, progress);
  }

  Layout lay_out(const Plan& plan, const Progress& progress) override {
    return surveyed(plan, progress).layout;
  }

  Profile profile(const Plan& plan, double accesses, const Progress& progress) override {
    Workspace& workspace = workspace_for(plan);
    Profile launches;
    for (const Launch& launch : plan.launches) {
      const auto like =
          std::ranges::find_if(plan.launches, [&](const Launch& other) { return same_step(launch, other); });
      if (&*like != &launch) {
        // The sampled blocks themselves are listed once.
        const LaunchProfile& earlier = launches[static_cast<std::size_t>(like - plan.launches.begin())];
        launches.push_back({earlier.sampled, earlier.static_shared_bytes});
        continue;
      }
      workspace.open(launches.size(), progress.stop, [&](OpenLaunch& open) {
        launches.push_back(profile_launch(open, accesses, progress.stop));
      });
    }
    return launches;
  }

  Inspection inspect(const Plan& plan, PixelAt pixel, const Progress& progress) override {
    const Survey& known = surveyed(plan, progress);
    auto found = inspect_pixel(*workspace_, known, pixel, progress.stop);
    if (!found && known.extrapolated) {
      survey_ = survey(*workspace_, false, progress);
      found = inspect_pixel(*workspace_, *survey_, pixel, progress.stop);
    }
    return found.value_or(Inspection{.pixel = pixel});
  }

  void forget() override {
    survey_.reset();
    workspace_.reset();
  }

 private:
  Workspace& workspace_for(const Plan& plan) {
    check_analyzable(plan);
    if (!workspace_ || workspace_->plan().id != plan.id) {
      forget();
      workspace_ = make_workspace_(plan);
    }
    return *workspace_;
  }

  const Survey& surveyed(const Plan& plan, const Progress& progress) {
    Workspace& workspace = workspace_for(plan);
    if (!survey_) survey_ = survey(workspace, true, progress);
    return *survey_;
  }

  WorkspaceMaker make_workspace_;
  std::unique_ptr<Workspace> workspace_;
  std::optional<Survey> survey_;
};

}  // namespace

std::unique_ptr<LaunchAnalyzer> make_recorder(WorkspaceMaker make_workspace) {
  return std::make_unique<Recorder>(make_workspace);
}

}  // namespace warpglass
