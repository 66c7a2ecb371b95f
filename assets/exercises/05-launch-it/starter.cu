__global__ void subtract(const int* a, const int* b, int* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] - b[i];
}

// The pointers point to device memory.
void solve(const int* a, const int* b, int* c, int n) {
  // Compute the number of blocks, and launch subtract.
}
