// Comes before a user's file that has host code. That is built as a shared library, which hands the code to
// the child process as it loads.
#pragma once

#include "core/model/launcher.hpp"
#include "cuda/compiler/include/c_headers.hpp"

namespace warpglass::module {

// The child process defines these.
bool offer(const VariantSpec& spec) noexcept;
const void* host_pixels();

// Those of the run under way.
inline Launcher* launcher = nullptr;
inline HostCode host_code = nullptr;

}  // namespace warpglass::module

#include "cuda/compiler/include/gpu_module.cuh"

namespace warpglass {

inline bool register_module(const char* /*path*/, const char* /*backend*/, VariantSpec spec) noexcept {
  module::host_code = spec.launch;
  spec.launch = [](Launcher& launcher, const Work& work) {
    module::GpuLauncher inner(launcher);
    module::launcher = &inner;
    module::host_code(inner, work);
  };
  return module::offer(spec);
}

}  // namespace warpglass

// A rung's own WARPGLASS_VARIANT ends up here too.
#define register_variant register_module
#define WARPGLASS_THIS_FILE ""
