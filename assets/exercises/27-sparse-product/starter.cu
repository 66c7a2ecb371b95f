__global__ void sparse_product(const int* values, const int* columns,
                               const int* x, int* y, int n, int slots) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  // Add the products of this row's entries, and write y[row].
}
