// Included between the two copies of a kernel file that nvcc builds. In the second, kernels are device
// functions, called from a wrapper that notes when and where the block ran.
#pragma once

#include "cuda/dialect/block_probe.cuh"
#include "cuda/dialect/dialect.cuh"

namespace {

template <auto Kernel, class... Parameters>
__global__ void probed_kernel(warpglass::Probe probe, Parameters... values) {
  const unsigned long long start = warpglass::global_timer();
  Kernel(values...);
  warpglass::note_block(probe, start);
}

struct Probed {
  template <auto Kernel, class... Parameters>
  static void launch(warpglass::Launcher& launcher, warpglass::Launch launch, Parameters... values) {
    warpglass::Probe probe = launcher.probe(launch);
    void* arguments[] = {&probe, static_cast<void*>(&values)...};
    launch.kernel = reinterpret_cast<const void*>(probed_kernel<Kernel, Parameters...>);
    launcher.launch(launch, arguments);
  }
};

}  // namespace

namespace probed {
using Job = JobOf<Probed>;
}

#undef __global__
// NOLINTBEGIN(bugprone-reserved-identifier): they are CUDA's own
#define __global__ __device__
#undef __launch_bounds__
#define __launch_bounds__(...)
// NOLINTEND(bugprone-reserved-identifier)
#undef WARPGLASS_BACKEND
#define WARPGLASS_BACKEND "probed"
