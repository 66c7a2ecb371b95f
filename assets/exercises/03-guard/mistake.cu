// Mistake: the guard uses <=, so thread n goes past the end.
__global__ void guard(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) y[i] = 2 * x[i] + 1;
}
