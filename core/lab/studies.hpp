#pragma once

#include "core/analysis/notebook.hpp"

namespace warpglass {

// An answer about the current plan, or why there is none. Both are empty while it is being worked out.
template <class Answer>
struct Study {
  std::shared_ptr<const Answer> answer;
  std::optional<Failure> failure;

  [[nodiscard]] bool pending() const { return !answer && !failure; }
};

// The looks inside a launch, and all that the user has kept.
struct Studies {
  Notebook notebook;
  Study<Trace> trace;
  Study<Why> why;
  Study<Inspection> inspection;  // of an earlier pixel, until the next is ready

  // Simulate for this GPU. Without one, the real GPU is used if there is one.
  const GpuModel* model = nullptr;
  // Whether a kept trace or explanation of the same launch is shown instead of making a new one.
  bool prefer_kept = true;
  bool sweeping = false;
  bool scaling = false;

  // The newest of the plan's kernel; null if there is none.
  [[nodiscard]] std::shared_ptr<const Sweep> sweep_of(const Setup& setup) const {
    return newest(notebook.sweeps,
                  [&](const Setup& other) { return other.same_kernel(setup) && other.size == setup.size; });
  }
  [[nodiscard]] std::shared_ptr<const Scaling> scaling_of(const Setup& setup) const {
    return newest(notebook.scalings, [&](const Setup& other) { return other.same_kernel(setup); });
  }
};

}  // namespace warpglass
