#pragma once

#include "core/analysis/history.hpp"
#include "core/model/step_record.hpp"

namespace warpglass {

// An answer about the current plan, or why there is none. Both are empty while it is being worked out.
template <class Answer>
struct Study {
  std::shared_ptr<const Answer> answer;
  std::optional<Failure> failure;

  [[nodiscard]] bool pending() const { return !answer && !failure; }
};

// The trace, report and inspection of the current launch, and the history.
struct Studies {
  History history;
  Study<Trace> trace;
  Study<PerformanceReport> why;
  Study<Inspection> inspection;  // of an earlier pixel, until the next is ready
  StepRequest step_request;
  Study<StepRecord> steps;
  std::optional<std::size_t> code_launch;
  Study<CodeListing> code;
  std::string compared_variant;  // whose code is shown too; empty for none
  Study<CodeListing> compared_code;

  // Simulate for this GPU. Without one, the real GPU is used if there is one.
  const GpuModel* model = nullptr;
  // Whether a kept trace or explanation of the same launch is shown instead of making a new one.
  bool prefer_kept = true;
  bool sweeping = false;
  bool scaling = false;

  // The newest of the plan's kernel; null if there is none.
  [[nodiscard]] std::shared_ptr<const Sweep> sweep_of(const Setup& setup) const {
    return newest(history.sweeps,
                  [&](const Setup& other) { return other.same_kernel(setup) && other.size == setup.size; });
  }
  [[nodiscard]] std::shared_ptr<const Scaling> scaling_of(const Setup& setup) const {
    return newest(history.scalings, [&](const Setup& other) { return other.same_kernel(setup); });
  }
};

}  // namespace warpglass
