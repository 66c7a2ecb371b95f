constexpr int kBlock = 64;

__global__ void reverse_tile(const int* x, int* y, int n) {
  int t = threadIdx.x;
  int start = blockIdx.x * kBlock;
  // Copy the tile to shared memory, wait, and write it in reverse order.
}
