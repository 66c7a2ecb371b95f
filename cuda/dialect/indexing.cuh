// Index arithmetic that the kernels share, and what older GPUs lack.
#pragma once

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
// Before Volta there is no such instruction. Each turn of the loop settles all lanes that hold one value.
static __device__ inline unsigned __match_any_sync(unsigned mask, unsigned value) {
  unsigned mine = 0;
  for (unsigned open = mask; open != 0;) {
    const bool equal = __shfl_sync(mask, value, __ffs(open) - 1) == value;
    const unsigned lanes = __ballot_sync(mask, equal);
    if (equal) mine = lanes;
    open &= ~lanes;
  }
  return mine;
}
#endif

namespace {

// blockIdx.x * blockDim.x + threadIdx.x, and its kin, for blocks and grids of any shape.
[[maybe_unused]] __device__ inline int threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
[[maybe_unused]] __device__ inline int thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
[[maybe_unused]] __device__ inline int block_in_grid() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
[[maybe_unused]] __device__ inline int thread_in_grid() {
  return block_in_grid() * threads_in_block() + thread_in_block();
}
[[maybe_unused]] __device__ inline int threads_in_grid() {
  return gridDim.x * gridDim.y * gridDim.z * threads_in_block();
}

// The nearest of 0 to count - 1: borders repeat the edge pixel.
[[maybe_unused]] __device__ inline int clamp(int index, int count) { return max(0, min(index, count - 1)); }

// How many pieces of `size` it takes to cover `count`: division that rounds up.
[[maybe_unused]] __host__ __device__ constexpr unsigned pieces(unsigned count, unsigned size) {
  return (count + size - 1) / size;
}

}  // namespace
