constexpr int kBlock = 128;

__global__ void block_sums(const int* x, int* sums, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;
  // Add the block's elements in shared memory.
  // Then let one thread write the sum.
}
