constexpr int kBlock = 256;
constexpr int kMaxBins = 64;

__global__ void private_histogram(const int* x, int* counts, int n,
                                  int bins) {
  __shared__ int local[kMaxBins];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;

  if (t < bins) local[t] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&local[x[i]], 1);
  __syncthreads();
  if (t < bins) atomicAdd(&counts[t], local[t]);
}
