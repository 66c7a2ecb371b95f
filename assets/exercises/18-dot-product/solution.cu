constexpr int kBlock = 256;

__global__ void dot(const float* a, const float* b, float* result, int n) {
  __shared__ float partial[kBlock];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;

  partial[t] = i < n ? a[i] * b[i] : 0.0f;
  __syncthreads();
  for (int step = kBlock / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  if (t == 0) atomicAdd(result, partial[0]);
}

// The pointers point to device memory.
void solve(const float* a, const float* b, float* result, int n) {
  cudaMemset(result, 0, sizeof(float));
  int blocks = (n + kBlock - 1) / kBlock;
  dot<<<blocks, kBlock>>>(a, b, result, n);
}
