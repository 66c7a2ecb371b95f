__global__ void histogram(const int* x, int* counts, int n, int bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Count this thread's element, if it has one.
}
