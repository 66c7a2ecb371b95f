// Mistake: the maximum is not subtracted, so expf overflows.
constexpr int kBlock = 128;

__global__ void softmax(const float* x, float* y, int rows, int cols) {
  __shared__ float partial[kBlock];
  int t = threadIdx.x;
  const float* in = x + blockIdx.x * cols;
  float* out = y + blockIdx.x * cols;

  float sum = 0.0f;
  for (int c = t; c < cols; c += kBlock) sum += expf(in[c]);
  partial[t] = sum;
  __syncthreads();
  for (int step = kBlock / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    __syncthreads();
  }
  sum = partial[0];

  for (int c = t; c < cols; c += kBlock) out[c] = expf(in[c]) / sum;
}
