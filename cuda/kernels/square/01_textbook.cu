// The first kernel. The loop over i is gone: each thread works out which i it is.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

void launch(const Job& job) {
  int n = job.pixels();
  dim3 grid = job.grid_or(pieces(n, job.block.x));
  job.launch<square>("square", {grid, job.block}, job.input<float>(),
                     job.output<float>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "One thread a number.", .block = {64},
                  .footprint = {Footprint::Shape::run});

}  // namespace
