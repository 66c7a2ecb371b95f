// Mistake: the index ignores the block, so all blocks do the first part.
__global__ void add_vectors(const int* a, const int* b, int* c, int n) {
  int i = threadIdx.x;
  c[i] = a[i] + b[i];
}
