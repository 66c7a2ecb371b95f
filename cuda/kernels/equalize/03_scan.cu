// With the counting fast, the one thread that adds up the bins is what is left. A scan
// does it in 8 steps instead of 256: at each, a bin adds the one twice as far back.
#include "cuda/dialect/dialect.cuh"

namespace {

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void accumulate(const unsigned* counts, unsigned char* levels, int pixels) {
  __shared__ unsigned at_most[256];
  int bin = threadIdx.x;
  at_most[bin] = counts[bin];
  for (int distance = 1; distance < 256; distance *= 2) {
    __syncthreads();
    unsigned before = bin >= distance ? at_most[bin - distance] : 0;
    __syncthreads();
    at_most[bin] += before;
  }
  levels[bin] = (255ull * at_most[bin] + pixels / 2) / pixels;
}

__global__ void count(const uchar4* in, unsigned* counts, int pixels) {
  __shared__ unsigned own[256];
  for (int bin = thread_in_block(); bin < 256; bin += threads_in_block()) own[bin] = 0;
  __syncthreads();
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid())
    atomicAdd(&own[luma(in[i])], 1u);
  __syncthreads();
  for (int bin = thread_in_block(); bin < 256; bin += threads_in_block())
    atomicAdd(&counts[bin], own[bin]);
}

__global__ void apply(const uchar4* in, uchar4* out, const unsigned char* levels,
                      int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    uchar4 p = in[i];
    unsigned char g = levels[luma(p)];
    out[i] = make_uchar4(g, g, g, p.w);
  }
}

void launch(const Job& job) {
  auto* counts = job.scratch<unsigned>(256);
  auto* levels = job.scratch<unsigned char>(256);
  job.zero(counts, 256);
  Config config = {job.grid_or(job.blocks_to_fill_gpu(job.pixels())), job.block};
  job.launch<count>("count", config, job.in, counts, job.pixels());
  job.launch<accumulate>("accumulate", {1, 256}, counts, levels, job.pixels());
  job.launch<apply>("apply", config, job.in, job.out, levels, job.pixels());
}

WARPGLASS_VARIANT(launch, .lesson = "A parallel scan replaces the serial step.",
                  .block = {512}, .footprint = {Footprint::Shape::run},
                  .strides = true);

}  // namespace
