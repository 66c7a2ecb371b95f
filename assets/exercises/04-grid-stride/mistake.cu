// Mistake: the stride is one block, so blocks repeat each other's work.
__global__ void grid_stride(const int* x, int* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x;
  for (int i = first; i < n; i += stride) y[i] = -x[i];
}
