#pragma once

#include "core/model/backends.hpp"
#include "core/model/plan.hpp"

namespace warpglass {

// What a process has to work with. app/wiring.cpp puts it together.
struct Services {
  Backends backends;
  std::unique_ptr<LaunchAnalyzer> analyzer{};
  // A child process has neither of these.
  std::unique_ptr<KernelCompiler> compiler{};
  std::unique_ptr<VariantIsolator> isolator{};
};

// Touches no device, so it is cheap enough to call as a slider moves.
// Fails on unknown names, bad settings and unavailable back ends.
PlanPtr make_plan(RunRequest job, const Services& services);

// Until a filter's kernel is built, `copy` stands in for it.
RunRequest without_filter(RunRequest job);

}  // namespace warpglass
