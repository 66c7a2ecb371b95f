constexpr int kBlock = 128;
constexpr int kRadius = 3;

__global__ void window_sum(const int* x, int* y, int n) {
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;
  // Copy the block's elements and the halo to shared memory.
  // Then wait, and add the window from there.
}
