#pragma once

#include "core/analysis/costs/estimate.hpp"
#include "core/analysis/setup.hpp"
#include "core/model/launch_analyzer.hpp"

namespace warpglass {

// What a launch asks of a GPU. The figures are of the launch that does the most work, but for the roofline's.
struct PerformanceReport {
  Setup setup;
  GpuModel gpu;
  std::string launch_name;
  std::size_t launches = 1;
  Dim3 grid;
  Dim3 block;
  int registers = 0;  // zero when unknown
  std::size_t shared_bytes = 0;
  Occupancy occupancy;
  double sampled_blocks = 0;
  Cost cost;  // of the whole launch

  double input_bytes = 0;

  // The whole job's. The ceilings are measured on a real GPU, and the maker's for a model.
  double arithmetic = 0;
  double bytes = 0;
  Ceilings ceilings;
  double kernel_us = 0;  // zero for a model
  double empty_launch_us = 0;
  Estimate estimate;  // a lab from before there were estimates has none

  [[nodiscard]] double waves() const {
    return grid.count() / std::max(occupancy.blocks, 1) / gpu.multiprocessors;
  }
  [[nodiscard]] double share_of_bandwidth() const;
  // One sentence.
  [[nodiscard]] std::string bottleneck() const;
};

// For the plan's GPU, or for a model if there is none or `model` is given.
PerformanceReport explain_launch(AccessRecorder& recorder, const PlanPtr& plan, const GpuModel* model,
                                 double accesses, const Progress& progress);

inline PerformanceReport explain(const PlanPtr& plan, const GpuModel* model, double accesses,
                                 const Progress& progress) {
  return plan->analyzer->explain(plan, model, accesses, progress);
}

// The launch that runs the most instructions.
std::size_t heaviest_launch(std::span<const Launch> launches, const Profile& profile);

// The model that was chosen, or else the plan's own GPU, or else the default model.
const GpuModel& gpu_for(const Plan& plan, const GpuModel* model);

// Nothing for a plan that runs on a real GPU, or has no kernels that the interpreter can run.
std::optional<Estimate> estimate_of(const PlanPtr& plan, const GpuModel* model, const Progress& progress);

// Samples enough blocks for two digits, in about a tenth of a second.
inline constexpr double usual_accesses = 1e6;

}  // namespace warpglass
