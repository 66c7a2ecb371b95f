constexpr int kBlock = 128;
constexpr int kRadius = 3;

__global__ void window_sum(const int* x, int* y, int n) {
  __shared__ int tile[kBlock + 2 * kRadius];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;

  tile[kRadius + t] = i < n ? x[i] : 0;
  if (t < kRadius) {
    // The first threads also load the halo on both sides.
    int left = i - kRadius;
    int right = i + kBlock;
    tile[t] = left >= 0 ? x[left] : 0;
    tile[kRadius + kBlock + t] = right < n ? x[right] : 0;
  }
  __syncthreads();

  if (i >= n) return;
  int sum = 0;
  for (int k = 0; k <= 2 * kRadius; ++k) sum += tile[t + k];
  y[i] = sum;
}
