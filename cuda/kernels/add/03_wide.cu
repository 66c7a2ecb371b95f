// A float4 is loaded with one instruction. Memory is only busy if many bytes are under
// way at once, and each thread now has four times as many.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void add(const float* a, const float* b, float* out, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n / 4; i += stride) {
    float4 p = reinterpret_cast<const float4*>(a)[i];
    float4 q = reinterpret_cast<const float4*>(b)[i];
    reinterpret_cast<float4*>(out)[i] =
        make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w);
  }
  // Up to three numbers are left over.
  for (int i = n / 4 * 4 + first; i < n; i += stride) out[i] = a[i] + b[i];
}

void launch(const Job& job) {
  int n = job.setting("n");
  dim3 grid = job.grid_or(pieces(n, 4 * job.block.x));
  job.launch<add>("add", {grid, job.block}, job.buffer<float>("a"),
                  job.buffer<float>("b"), job.output<float>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "16-byte accesses: four numbers an instruction.",
                  .block = {256}, .rules = only_x(),
                  .footprint = {Footprint::Shape::run, 4}, .strides = true);

}  // namespace
