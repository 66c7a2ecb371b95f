#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace warpglass::gpu {

// "an illegal memory access was encountered (CUDA error 700)"
std::string error_text(cudaError_t error);

// Clears the error and throws it as a Failure. `doing` completes "while ...".
void check(cudaError_t error, const char* doing);

}  // namespace warpglass::gpu
