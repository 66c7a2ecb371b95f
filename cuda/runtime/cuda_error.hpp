#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace warpglass::gpu {

// "an illegal memory access was encountered (CUDA error 700)"
std::string error_text(cudaError_t error);

// A fault is reported by some later call, so check() names what was last launched.
void note_launched(std::string kernels);

// Clears the error and throws it as a Failure. `doing` completes "while ...".
void check(cudaError_t error, const char* doing);

}  // namespace warpglass::gpu
