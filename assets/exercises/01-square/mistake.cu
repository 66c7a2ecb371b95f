// Mistake: the index is the number of the block, not of the thread.
__global__ void square(const int* x, int* y, int n) {
  int i = blockIdx.x;
  y[i] = x[i] * x[i];
}
