#include "core/run/host_backend.hpp"

#include <algorithm>

#include "core/model/pipeline.hpp"
#include "core/model/plan.hpp"
#include "core/run/guard_bands.hpp"

namespace warpglass {
namespace {

// Each stage keeps its guarded output from frame to frame, as it would on a GPU.
class HostPipeline final : public Pipeline {
 public:
  HostPipeline(std::vector<PlanPtr> stages, HostLauncher& launcher)
      : stages_(std::move(stages)), launcher_(&launcher) {
    for (const PlanPtr& plan : stages_) {
      const PageBuffer& pages = guarded_.emplace_back(guarded_words(*plan) * sizeof(Pixel));
      std::fill_n(static_cast<Pixel*>(pages.data()), guarded_words(*plan), first_poison);
    }
  }

  PipelineRun run(const Image& frame, const std::vector<bool>& wanted, const std::stop_token& stop) override {
    PipelineRun done;
    const Pixel* input = frame.data();
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      const Plan& plan = *stages_[i];
      auto* guarded = static_cast<Pixel*>(guarded_[i].data());
      Pixel* output = guarded + guard_words(plan);
      launcher_->begin(stop);
      done.kernel_us.push_back(clock_us([&] { plan.issue(*launcher_, input, output); }));
      done.stages.push_back(wanted[i] ? strip_guards(guarded, plan, first_poison) : Computed{});
      input = output;
    }
    return done;
  }

 private:
  std::vector<PlanPtr> stages_;
  HostLauncher* launcher_;
  std::vector<PageBuffer> guarded_;
};

}  // namespace

std::shared_ptr<Pipeline> HostBackend::make_pipeline(const std::vector<PlanPtr>& stages) {
  return std::make_shared<HostPipeline>(stages, *launcher_);
}

void HostLauncher::begin(std::stop_token stop) {
  scratch_.rewind();
  stop_ = std::move(stop);
  stop_if_cancelled();
}

void HostLauncher::launch(const Launch& launch, void** /*arguments*/) {
  fail(Cause::failed, "The CPU back end cannot launch the kernel \"{}\".", launch.name);
}

Computed HostBackend::compute(const Plan& plan, Pixel poison, const std::stop_token& stop) {
  const PageBuffer pages(guarded_words(plan) * sizeof(Pixel));
  auto* guarded = static_cast<Pixel*>(pages.data());
  std::fill_n(guarded, guarded_words(plan), poison);
  launcher_->begin(stop);
  plan.issue(*launcher_, plan.inputs.data(), guarded + guard_words(plan));
  Computed computed = strip_guards(guarded, plan, poison);
  if (plan.variant->spec.nested) computed.take_child_launches(*launcher_->child_launches);
  return computed;
}

Samples HostBackend::time(const Plan& plan, Method /*method*/, const Effort& effort,
                          const std::stop_token& stop) {
  // At the same place in its pages as when it was checked.
  const PageBuffer pages(guarded_words(plan) * sizeof(Pixel));
  return collect(effort, [&] {
    launcher_->begin(stop);
    return clock_us([&] {
      plan.issue(*launcher_, plan.inputs.data(), static_cast<Pixel*>(pages.data()) + guard_words(plan));
    });
  });
}

}  // namespace warpglass
