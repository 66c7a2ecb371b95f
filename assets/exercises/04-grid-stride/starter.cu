__global__ void grid_stride(const int* x, int* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  // Loop over the elements of this thread, starting at first.
}
