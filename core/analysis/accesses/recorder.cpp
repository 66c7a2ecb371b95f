#include "core/analysis/accesses/recorder.hpp"

#include <algorithm>

#include "core/analysis/accesses/inspect.hpp"
#include "core/analysis/costs/profile.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/analysis/stepping/record_block.hpp"
#include "core/analysis/trace.hpp"

namespace warpglass {
namespace {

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

  Profile profile(const Plan& plan, const GpuModel& gpu, double accesses, const Progress& progress) override {
    check_analyzable(plan);
    // An estimate of another plan must not cost the inspector what it knows.
    const bool is_kept = workspace_ && workspace_->plan().id == plan.id;
    const std::unique_ptr<Workspace> own = is_kept ? nullptr : make_workspace_(plan);
    if (own) own->may_skip_launches = accesses <= usual_accesses;
    return profile_launches(is_kept ? *workspace_ : *own, gpu, accesses, progress.stop);
  }

  StepRecord step(const Plan& plan, const StepRequest& request, const Progress& /*progress*/) override {
    check_analyzable(plan);
    return record_block(*make_workspace_(plan), request);
  }

  CodeListing code(const Plan& plan, const GpuModel& model, std::optional<std::size_t> launch,
                   const Progress& progress) override {
    check_analyzable(plan);
    const std::unique_ptr<Workspace> workspace = make_workspace_(plan_for_model(plan, model));
    workspace->may_skip_launches = true;
    return list_code(*workspace, model, launch, progress.stop);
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
