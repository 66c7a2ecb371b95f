// Two launches instead of three: every block of the second does the scan for itself.
// Accesses are 16 bytes wide, and the second pass runs backwards, so that it starts on
// the pixels that the first left in the cache.
#include "cuda/dialect/dialect.cuh"

namespace {

__device__ unsigned luma(unsigned p) {
  return __dp2a_hi(114u, p, __dp2a_lo(299u | 587u << 16, p, 0u)) / 1000;
}

__global__ void count(const unsigned* in, unsigned* counts, int pixels) {
  __shared__ unsigned own[256];
  for (int bin = thread_in_block(); bin < 256; bin += threads_in_block()) own[bin] = 0;
  __syncthreads();
  auto add = [&](unsigned p) { atomicAdd(&own[luma(p)], 1u); };
#pragma unroll 2
  for (int i = thread_in_grid(); i < pixels / 4; i += threads_in_grid()) {
    uint4 p = reinterpret_cast<const uint4*>(in)[i];
    add(p.x);
    add(p.y);
    add(p.z);
    add(p.w);
  }
  if (thread_in_grid() < pixels % 4) add(in[pixels - 1 - thread_in_grid()]);
  __syncthreads();
  for (int bin = thread_in_block(); bin < 256; bin += threads_in_block())
    atomicAdd(&counts[bin], own[bin]);
}

// For one warp: eight bins a lane, and a scan by shuffles across the lanes.
__device__ void accumulate(const unsigned* counts, unsigned char* levels, int pixels) {
  int lane = thread_in_block();
  unsigned at_most[8];
  unsigned own = 0;
  for (int i = 0; i < 8; ++i) at_most[i] = own += counts[8 * lane + i];
  unsigned through_lane = own;
  for (int distance = 1; distance < warpSize; distance *= 2) {
    unsigned before = __shfl_up_sync(~0u, through_lane, distance);
    if (lane >= distance) through_lane += before;
  }
  for (int i = 0; i < 8; ++i)
    levels[8 * lane + i] = (through_lane - own + at_most[i]) * (255.f / pixels) + .5f;
}

__global__ void apply(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                      const unsigned* counts, int pixels) {
  __shared__ unsigned char levels[256];
  if (thread_in_block() < warpSize) accumulate(counts, levels, pixels);
  __syncthreads();
  auto level = [&](unsigned p) { return __byte_perm(levels[luma(p)], p, 0x7000); };
#pragma unroll 2
  for (int i = pixels / 4 - 1 - thread_in_grid(); i >= 0; i -= threads_in_grid()) {
    uint4 p = reinterpret_cast<const uint4*>(in)[i];
    reinterpret_cast<uint4*>(out)[i] =
        make_uint4(level(p.x), level(p.y), level(p.z), level(p.w));
  }
  int last = pixels - 1 - thread_in_grid();
  if (thread_in_grid() < pixels % 4) out[last] = level(in[last]);
}

void launch(const Job& job) {
  auto* counts = job.scratch<unsigned>(256);
  job.zero(counts, 256);
  Config config = {job.grid_or(job.blocks_to_fill_gpu(pieces(job.pixels(), 16))),
                   job.block};
  job.launch<count>("count", config, job.in_words, counts, job.pixels());
  job.launch<apply>("apply", config, job.in_words, job.out_words, counts, job.pixels());
}

WARPGLASS_VARIANT(launch,
                  .lesson = "The scan fused into the last pass, and wide accesses.",
                  .block = {1024}, .rules = {.block_x_multiple = 32}, .strides = true);

}  // namespace
