#pragma once

#include <string>

#include "core/plan.hpp"

namespace warpglass {

// Fails, naming the limit and a way out, if the plan's launches cannot run or would run too long.
void check_launch(const Plan& plan);

void check_pass(const Pass& pass, const BackendInfo& backend);

// For limits that only the compiled kernel shows. `max_threads` is what CUDA allows this kernel in a block.
void check_kernel_threads(const Pass& pass, unsigned max_threads, int registers);
Failure over_launch_bounds(Dim3 block, unsigned bound);
// `opted_in` says whether the host code has asked for more than CUDA's default.
void check_shared_memory(const Pass& pass, const Limits& limits, std::size_t static_bytes, bool opted_in);

// "a block of N x 1", or empty for a kernel that takes any launch.
std::string rules_text(const LaunchRules& rules);

// kernel<<<grid, block, shmem>>> as one would write it in CUDA, without the kernel's name.
std::string launch_text(const Pass& pass);
// The launch with its kernel's name; for a port, in that platform's words.
std::string pass_text(const Plan& plan, const Pass& pass);

}  // namespace warpglass
