constexpr int kLowest = -2147483647 - 1;  // The lowest int.

__global__ void warp_maximum(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;
  // Find the warp's maximum with shuffles, and let one lane write it.
}
