constexpr int kBlock = 256;

__global__ void tree_sum(const int* x, int* total, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;
  // Add the block's elements in shared memory.
  // Then let one thread add that sum to total[0].
}
