__global__ void convolution(const int* x, const int* weights, int* y, int n,
                            int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int sum = 0;
  for (int k = 0; k <= 2 * radius; ++k) {
    int j = i + k - radius;
    if (j >= 0 && j < n) sum += weights[k] * x[j];
  }
  y[i] = sum;
}
