__global__ void grid_stride(const int* x, int* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride) y[i] = -x[i];
}
