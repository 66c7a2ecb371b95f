#include "core/analysis/performance_report.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/analysis/trace.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// A real device tells neither its clock under load nor its bandwidth, so both follow from its ceilings.
GpuModel with_ceilings(GpuModel gpu, const Ceilings& ceilings) {
  gpu.lanes = gpu.architecture == 70 || gpu.architecture == 75 || gpu.architecture == 80 ? 64 : 128;
  gpu.gigahertz = ceilings.gigaflops / (2 * gpu.lanes * gpu.multiprocessors);
  gpu.gigabytes_per_second = ceilings.gigabytes_per_second / 0.9;
  return gpu;
}

}  // namespace

double PerformanceReport::share_of_bandwidth() const {
  return kernel_us > 0 ? bytes / kernel_us / 1e3 / ceilings.gigabytes_per_second : 0;
}

std::string PerformanceReport::bottleneck() const {
  if (estimate.terms.empty()) return "This was saved with no estimate, so its limit is unknown.";
  if (estimate.terms[0].limit == Limit::memory && share_of_bandwidth() > 1.05)
    return "The picture stays in the L2 cache between runs, so this is faster than memory allows. Try a larger one.";
  return printable(estimate.cause);
}

std::size_t heaviest_launch(std::span<const Launch> launches, const Profile& profile) {
  const auto instructions = [&](std::size_t i) {
    return profile[i].sampled.warp_instructions * launches[i].grid.count() / profile[i].sampled.blocks;
  };
  return std::ranges::max(std::views::iota(std::size_t{0}, launches.size()), {}, instructions);
}

const GpuModel& gpu_for(const Plan& plan, const GpuModel* model) {
  const auto& real = plan.backend->info().model;
  if (model != nullptr) return *model;
  return real ? *real : gpu_models().front();
}

std::optional<Estimate> estimate_of(const PlanPtr& plan, const GpuModel* model, const Progress& progress) {
  if (plan->job.backend != "emulator" || plan->analyzer == nullptr || !plan->variant->takes_launch() ||
      plan->variant->spec.nested)
    return std::nullopt;
  // A sample of blocks is quick, even of a job that would take the emulator too long.
  const auto sampled = std::make_shared<Plan>(*plan);
  if (plan->refusal && plan->refusal->cause() == Cause::too_slow && !plan->variant->isolated)
    sampled->refusal.reset();
  return explain(sampled, model, usual_accesses / 4, progress).estimate;
}

PerformanceReport explain_launch(AccessRecorder& recorder, const PlanPtr& plan, const GpuModel* model,
                                 double accesses, const Progress& progress) {
  check_analyzable(*plan);
  const auto& real = plan->backend->info().model;
  if (model == nullptr && !real) model = gpu_models().data();
  const Plan examined = model != nullptr ? plan_for_model(*plan, *model) : *plan;
  Profile profile = recorder.profile(examined, gpu_for(*plan, model), accesses, progress);

  PerformanceReport report;
  report.setup = setup_of(*plan);
  report.gpu = gpu_for(*plan, model);
  report.launches = profile.size();
  report.input_bytes = static_cast<double>(std::max(plan->inputs.bytes(), plan->variant->program_bytes));
  report.bytes = static_cast<double>(plan->useful_bytes());
  const std::size_t heaviest = heaviest_launch(examined.launches, profile);
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const Cost cost = profile[i].sampled.times(examined.launches[i].grid.count() / profile[i].sampled.blocks);
    report.arithmetic += cost.arithmetic;
    if (i == heaviest) report.cost = cost;
  }

  const Launch& launch = examined.launches[heaviest];
  KernelFacts facts{profile[heaviest].registers, profile[heaviest].static_shared_bytes};
  if (model != nullptr) {
    report.setup.origin = Origin::simulated;
    report.setup.device = model->name;
    report.ceilings = {model->gigabytes_per_second,
                       2 * model->gigahertz * model->lanes * model->multiprocessors};
  } else {
    facts = plan->backend->kernel_facts(*plan, heaviest);
    for (std::size_t i = 0; i < profile.size(); ++i)
      profile[i].registers = plan->backend->kernel_facts(*plan, i).registers;
    report.ceilings = plan->backend->ceilings();
    report.gpu = with_ceilings(report.gpu, report.ceilings);
    report.empty_launch_us = median(plan->backend->time_empty_launch(*plan, {.most = 25}));
    report.kernel_us =
        median(plan->backend->time(*plan, Method::warm, {.most = 25, .budget_us = 40'000}, progress.stop));
  }
  report.launch_name = launch.name;
  report.grid = launch.grid;
  report.block = launch.block;
  report.registers = facts.registers;
  report.shared_bytes = facts.static_shared_bytes + launch.shared_bytes;
  report.occupancy = occupancy_of(report.gpu, static_cast<unsigned>(launch.block.count()), report.registers,
                                  report.shared_bytes);
  report.estimate = estimate_launches(examined.launches, profile, report.gpu, report.bytes);
  report.sampled_blocks = profile[heaviest].sampled.blocks;
  return report;
}

}  // namespace warpglass
