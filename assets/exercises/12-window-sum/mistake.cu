// Mistake: the halo is never loaded, so the ends of the tile are unset.
constexpr int kBlock = 128;
constexpr int kRadius = 3;

__global__ void window_sum(const int* x, int* y, int n) {
  __shared__ int tile[kBlock + 2 * kRadius];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;

  tile[kRadius + t] = i < n ? x[i] : 0;
  __syncthreads();

  if (i >= n) return;
  int sum = 0;
  for (int k = 0; k <= 2 * kRadius; ++k) sum += tile[t + k];
  y[i] = sum;
}
