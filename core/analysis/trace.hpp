#pragma once

#include "core/analysis/setup.hpp"
#include "core/model/launch_analyzer.hpp"
#include "core/model/schedule.hpp"

namespace warpglass {

// All that a replay needs, apart from the pictures.
struct Trace {
  Setup setup;
  Layout layout;
  Schedule schedule;
  double kernel_us = 0;  // the same job without probes; zero in a simulation

  [[nodiscard]] bool simulated() const { return setup.origin == Origin::simulated; }
  [[nodiscard]] std::uint32_t span_ns() const;
};

// On a GPU, a run of the probed build. Otherwise, or if `model` is given, a simulation.
// Without `with_layers` the layout has only the launches, which is much quicker for some kernels.
Trace make_trace(AccessRecorder& recorder, const PlanPtr& plan, const GpuModel* model, bool with_layers,
                 const Progress& progress);

inline Trace trace_of(const PlanPtr& plan, const GpuModel* model, bool with_layers,
                      const Progress& progress) {
  return plan->analyzer->trace(plan, model, with_layers, progress);
}

// The same job as it would be launched on that GPU, whose SM count sets some grids.
Plan plan_for_model(const Plan& plan, const GpuModel& model);

}  // namespace warpglass
