constexpr int kBlock = 128;

__global__ void block_scan(const int* x, int* y, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;
  // Scan the block's elements in shared memory, and write y[i].
}
