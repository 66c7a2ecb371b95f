constexpr int kBlock = 256;

__global__ void tree_sum(const int* x, int* total, int n) {
  __shared__ int partial[kBlock];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;

  partial[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int step = kBlock / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
}
