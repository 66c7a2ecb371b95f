#include "core/analysis/trace.hpp"

#include <algorithm>

#include "core/analysis/simulation.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

Layout launches_alone(const Plan& plan) {
  Layout layout;
  for (const Launch& launch : plan.launches)
    layout.launches.push_back(
        {launch.name, launch.grid, launch.block, static_cast<std::uint32_t>(layout.blocks())});
  return layout;
}

}  // namespace

std::uint32_t Trace::span_ns() const {
  return std::max(1U, std::ranges::max(schedule.runs, {}, &BlockRun::end).end);
}

Plan plan_for_model(const Plan& plan, const GpuModel& model) {
  Plan changed = plan;
  if (plan.variant->own_launch) return changed;
  changed.multiprocessors = model.multiprocessors;
  changed.threads_per_sm = static_cast<unsigned>(model.threads);
  changed.id = new_plan_id();
  changed.launches = launches_of(changed);
  return changed;
}

Trace make_trace(AccessRecorder& recorder, const PlanPtr& plan, const GpuModel* model, bool with_layers,
                 const Progress& progress) {
  check_analyzable(*plan);
  if (model == nullptr && !plan->backend->info().model) model = gpu_models().data();
  const Plan traced = model != nullptr ? plan_for_model(*plan, *model) : *plan;
  double blocks = 0;
  for (const Launch& launch : traced.launches) blocks += launch.grid.count();
  if (blocks < 1 || blocks > Owner::most_blocks) {
    fail(Cause::too_slow, "A trace takes from 1 to {}, and this job has {}.",
         counted(Owner::most_blocks, "block"), grouped(blocks));
  }
  Trace trace{setup_of(*plan), with_layers ? recorder.lay_out(traced, progress) : launches_alone(traced), {}};
  if (model != nullptr) {
    trace.setup.origin = Origin::simulated;
    trace.setup.device = model->name;
    trace.schedule = simulate(traced.launches, recorder.profile(traced, *model, 4e6, progress), *model);
  } else {
    trace.schedule = plan->backend->trace(*plan);
    trace.kernel_us =
        median(plan->backend->time(*plan, Method::warm, {.most = 15, .budget_us = 30'000}, progress.stop));
  }
  return trace;
}

}  // namespace warpglass
