constexpr int kBlock = 128;

__global__ void block_sums(const int* x, int* sums, int n) {
  __shared__ int partial[kBlock];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;

  partial[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int step = kBlock / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}
