// For an operation that buffers_test.cpp makes at run time. The setting `flaw` chooses a mistake.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void mix(const float* x, const int* k, double* sum, int* product, int n, int flaw) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  sum[i] = x[i] + k[i];
  if (flaw != 1 || i != 5) product[i] = k[i] * k[i] + (flaw == 2 && i == 7);
  if (flaw == 3 && i == 0) sum[n] = 0;
}

void launch(const Job& job) {
  int n = job.setting("n");
  job.launch<mix>("mix", {job.grid_or(pieces(n, job.block.x)), job.block}, job.buffer<const float>("x"),
                  job.buffer<const int>("k"), job.buffer<double>("sum"), job.buffer<int>("product"), n,
                  job.setting("flaw"));
}

WARPGLASS_VARIANT(launch, .lesson = "Tests typed buffers.", .kind = warpglass::Kind::trap,
                  .block = {64, 1, 1});

}  // namespace
