// Comes before every user's file, for g++ and for nvcc. The file is built as a shared library, which hands
// its host code to the child process as it loads.
#pragma once

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/launcher.hpp"

namespace warpglass::module {

// The child process defines these.
bool offer(const VariantSpec& spec) noexcept;
const void* host_pixels();
bool declare_constant(size_t bytes, int line) noexcept;
void check_launch_bounds(int line, unsigned most_threads, int least_blocks = 0, int cluster_blocks = 0);

// Those of the run under way.
inline Launcher* launcher = nullptr;
inline const Work* work = nullptr;
inline HostCode host_code = nullptr;

}  // namespace warpglass::module

#ifdef __CUDACC__
#include "cuda/user/include/gpu_module.cuh"
#else
#include "cuda/user/include/emulated_runtime.hpp"
#endif

namespace warpglass {

inline bool register_module(const char* /*path*/, const char* /*backend*/, VariantSpec spec) noexcept {
  module::host_code = spec.launch;
  spec.launch = [](Launcher& launcher, const Work& work) {
#ifdef __CUDACC__
    module::GpuLauncher inner(launcher);
#else
    Launcher& inner = launcher;
#endif
    module::launcher = &inner;
    module::work = &work;
    module::host_code(inner, work);
  };
  return module::offer(spec);
}

}  // namespace warpglass

// A rung's own WARPGLASS_VARIANT ends up here too.
#define register_variant register_module
#define WARPGLASS_THIS_FILE ""
