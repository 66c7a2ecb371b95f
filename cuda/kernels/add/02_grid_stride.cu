// Each thread moves on by the size of the whole grid. So any grid covers any array, and
// neighbouring threads still touch neighbouring numbers.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void add(const float* a, const float* b, float* out, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    out[i] = a[i] + b[i];
}

void launch(const Job& job) {
  int n = job.setting("n");
  dim3 grid = job.grid_or(job.blocks_to_fill_gpu(n));
  job.launch<add>("add", {grid, job.block}, job.buffer<float>("a"),
                  job.buffer<float>("b"), job.output<float>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "A grid-stride loop: any grid covers the array.",
                  .block = {256}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run}, .strides = true);

}  // namespace
