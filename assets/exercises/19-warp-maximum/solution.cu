constexpr int kLowest = -2147483647 - 1;  // The lowest int.

__global__ void warp_maximum(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;

  int value = i < n ? x[i] : kLowest;
  for (int step = 16; step > 0; step /= 2) {
    value = max(value, __shfl_down_sync(0xffffffff, value, step));
  }
  if (lane == 0 && i < n) y[i / 32] = value;
}
