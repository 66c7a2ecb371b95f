__global__ void convolution(const int* x, const int* weights, int* y, int n,
                            int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  // Add the weighted elements around x[i], and write y[i].
}
