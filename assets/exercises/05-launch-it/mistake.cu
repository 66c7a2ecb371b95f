// Mistake: the number of blocks is rounded down.
__global__ void subtract(const int* a, const int* b, int* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] - b[i];
}

// The pointers point to device memory.
void solve(const int* a, const int* b, int* c, int n) {
  int threads = 256;
  int blocks = n / threads;
  subtract<<<blocks, threads>>>(a, b, c, n);
}
