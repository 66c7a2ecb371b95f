__global__ void guard(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Write y[i], but only if this thread has an element.
}
