constexpr int kBlock = 128;

__global__ void block_scan(const int* x, int* y, int n) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;

  sums[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int step = 1; step < kBlock; step *= 2) {
    int before = t >= step ? sums[t - step] : 0;
    __syncthreads();  // All threads read before any thread writes.
    sums[t] += before;
    __syncthreads();
  }
  if (i < n) y[i] = sums[t];
}
