#pragma once

#include "core/analysis/performance_report.hpp"
#include "core/run/runner.hpp"

namespace warpglass {

// A missing or automatic back end gives way to `otherwise`, and a variant that cannot run there to
// `textbook`.
RunRequest runnable_job(RunRequest job, const Services& services, const std::string& otherwise);

// One job, of which each part is measured when it is first asked for. Every call may fail.
class Experiment {
 public:
  Experiment(PlanPtr plan, Runner& runner, Progress progress)
      : plan_(std::move(plan)), runner_(&runner), progress_(std::move(progress)) {}

  [[nodiscard]] const Plan& plan() const { return *plan_; }
  [[nodiscard]] const Launch& launch() const;
  const Result& result();
  const PerformanceReport& why();
  double idle_lanes();

  double estimated_us();

  // Medians, warm.
  double kernel_us();
  double cpu_us(const std::string& variant);
  double device_copy_us();
  double trip_us(Samples RoundTrip::* part);
  double host_step_us(std::size_t step);

 private:
  // The time of a wrong result would mean nothing, unless it is wrong on purpose.
  Backend& checked_backend();

  PlanPtr plan_;
  Runner* runner_;
  Progress progress_;
  std::optional<Result> result_;
  std::optional<PerformanceReport> why_;
  std::optional<RoundTrip> trip_;
  std::optional<HostSteps> steps_;
};

}  // namespace warpglass
