constexpr int kBlock = 128;

__global__ void softmax(const float* x, float* y, int rows, int cols) {
  int t = threadIdx.x;
  const float* in = x + blockIdx.x * cols;
  float* out = y + blockIdx.x * cols;
  // Find the maximum of the row, and then the sum of the exponentials.
  // Then write the row of results.
}
