#include "cuda/recorder/recorder.hpp"

#include <algorithm>
#include <numeric>

#include "core/analysis/performance_report.hpp"
#include "core/analysis/trace.hpp"
#include "core/base/parallel.hpp"
#include "cuda/recorder/inspect.hpp"
#include "cuda/recorder/warp_log.hpp"

namespace warpglass::emulator {
namespace {

constexpr std::size_t requests_kept = 512;

LaunchProfile profile_launch(Workspace& workspace, OpenLaunch open, double accesses) {
  const std::size_t count = open.blocks();
  // Stepping by the golden ratio spreads any number of samples evenly, and falls in with no row length.
  std::size_t step = count * 618'034 / 1'000'000 + 1;
  while (std::gcd(step, count) != 1) ++step;
  const auto sample = [&](std::size_t i) {
    return static_cast<std::uint32_t>((count / 3 + i * step) % count);
  };

  WarpLog first(workspace, requests_kept);
  LaunchProfile profile;
  profile.blocks.emplace_back(sample(0), cost_of(first.record(open, sample(0))));
  profile.static_shared_bytes = first.static_shared_bytes();
  const double effort = std::max({static_cast<double>(first.accesses()), 2 * open.launch->block.count(),
                                  profile.blocks[0].second.lane_instructions / 16, 64.0});
  profile.blocks.resize(
      static_cast<std::size_t>(std::clamp(accesses / effort, 1.0, static_cast<double>(count))));
  parallel_for(profile.blocks.size() - 1, profile.blocks.size() / 64,
               [&](std::size_t begin, std::size_t end) {
                 workspace.stop_if_cancelled();
                 WarpLog log(workspace, requests_kept);
                 for (std::size_t i = begin + 1; i <= end; ++i)
                   profile.blocks[i] = {sample(i), cost_of(log.record(open, sample(i)))};
               });
  std::ranges::sort(profile.blocks, {}, [](const auto& block) { return block.first; });
  for (const auto& [number, cost] : profile.blocks) profile.sampled += cost;
  return profile;
}

class Recorder final : public AccessRecorder {
 public:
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
      workspace.open(launches.size(), progress.stop,
                     [&](OpenLaunch open) { launches.push_back(profile_launch(workspace, open, accesses)); });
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
      workspace_.emplace(plan);
    }
    return *workspace_;
  }

  const Survey& surveyed(const Plan& plan, const Progress& progress) {
    Workspace& workspace = workspace_for(plan);
    if (!survey_) survey_ = survey(workspace, true, progress);
    return *survey_;
  }

  std::optional<Workspace> workspace_;
  std::optional<Survey> survey_;
};

}  // namespace
}  // namespace warpglass::emulator

std::unique_ptr<warpglass::LaunchAnalyzer> warpglass::make_recorder() {
  return std::make_unique<emulator::Recorder>();
}
