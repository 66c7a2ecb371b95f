#pragma once

#include <string>

#include "core/model/plan.hpp"

namespace warpglass {

// Fails, naming the limit and a way out, if the plan's launches cannot run or would run too long.
void check_plan(const Plan& plan);

void check_launch(const Launch& launch, const BackendInfo& backend);
// Only what CUDA itself refuses.
void check_cuda_limits(const Launch& launch, const Limits& limits, std::string_view device);

// For limits that only the compiled kernel shows. `max_threads` is what CUDA allows this kernel in a block.
void check_kernel_threads(const Launch& launch, unsigned max_threads, int registers);
Failure over_launch_bounds(Dim3 block, unsigned bound);
// `opted_in` says whether the host code has asked for more than CUDA's default.
void check_shared_memory(const Launch& launch, const Limits& limits, std::size_t static_bytes, bool opted_in);

// "a block of N x 1", or empty for a kernel that takes any launch.
std::string rules_text(const LaunchRules& rules);

// kernel<<<grid, block, shmem>>> as one would write it in CUDA, without the kernel's name.
std::string launch_text(const Launch& launch);
// The launch with its kernel's name; for a port, in that platform's words.
std::string named_launch_text(const Plan& plan, const Launch& launch);

}  // namespace warpglass
