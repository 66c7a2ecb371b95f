// Mistake: lanes with no element use 0, which is above negative values.
__global__ void warp_maximum(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;

  int value = i < n ? x[i] : 0;
  for (int step = 16; step > 0; step /= 2) {
    value = max(value, __shfl_down_sync(0xffffffff, value, step));
  }
  if (lane == 0 && i < n) y[i / 32] = value;
}
