// Mistake: the addition is not atomic, so threads race for a count.
__global__ void histogram(const int* x, int* counts, int n, int bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) counts[x[i]] += 1;
}
