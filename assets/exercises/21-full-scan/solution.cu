constexpr int kBlock = 256;

// Scans each block's part. Stores its total too, unless totals is null.
__global__ void scan_blocks(const int* x, int* y, int* totals, int n) {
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
  if (totals != nullptr && t == kBlock - 1) totals[blockIdx.x] = sums[t];
}

__global__ void add_totals(const int* totals, int* y, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  if (blockIdx.x > 0 && i < n) y[i] += totals[blockIdx.x - 1];
}

// The pointers point to device memory.
void solve(const int* x, int* y, int n) {
  int blocks = (n + kBlock - 1) / kBlock;
  int* totals;
  cudaMalloc(&totals, blocks * sizeof(int));
  scan_blocks<<<blocks, kBlock>>>(x, y, totals, n);
  scan_blocks<<<1, kBlock>>>(totals, totals, nullptr, blocks);
  add_totals<<<blocks, kBlock>>>(totals, y, n);
  cudaFree(totals);
}
