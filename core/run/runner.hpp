#pragma once

#include "core/run/planning.hpp"
#include "core/run/result.hpp"

namespace warpglass {

// Computes, checks and times plans, on the calling thread. It keeps the last problem's reference and
// CPU baselines, so that trying another variant or launch repeats neither.
class Runner {
 public:
  explicit Runner(const Services& services) : services_(&services) {}

  [[nodiscard]] const Services& services() const { return *services_; }

  // Everything that `warpglass run` reports. Failures are returned, not thrown.
  TimedResult run(const PlanPtr& plan, Method method, const Effort& effort);

  // One poisoned run and its verdict, without timings. Failures are returned, not thrown.
  Result check(const PlanPtr& plan, const std::stop_token& stop);

  void prepare_reference(const PlanPtr& plan, const std::stop_token& stop);
  [[nodiscard]] const BufferSet& reference() const { return problem_.reference; }
  // The plain loop's time, where computing the reference was already a fair sample of it.
  [[nodiscard]] const Samples& known_plain_time() const { return problem_.cpu_plain; }
  // Times the same problem on the CPU, with the variant `plain` or `best`.
  Samples time_cpu(const Plan& plan, const std::string& variant, const Effort& effort,
                   const std::stop_token& stop);

 private:
  struct Problem {
    PlanPtr plan;
    BufferSet reference;
    Pixel poison{};
    ErrorBound error_bound;
    Samples cpu_plain;
    Samples cpu_best;
  };

  const Services* services_;
  Problem problem_;
};

}  // namespace warpglass
