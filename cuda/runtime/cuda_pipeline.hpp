#pragma once

#include <mutex>

#include "core/model/pipeline.hpp"
#include "core/model/plan.hpp"

namespace warpglass::gpu {

// The data stays on the GPU between the stages. Each call holds the back end's lock.
std::shared_ptr<Pipeline> make_cuda_pipeline(const std::vector<PlanPtr>& stages, std::mutex& lock);

}  // namespace warpglass::gpu
