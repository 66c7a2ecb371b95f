// Index arithmetic that the kernels share.
#pragma once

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
