__global__ void sparse_product(const int* values, const int* columns,
                               const int* x, int* y, int n, int slots) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  int sum = 0;
  for (int s = 0; s < slots; ++s) {
    int entry = s * n + row;
    int col = columns[entry];
    if (col >= 0) sum += values[entry] * x[col];
  }
  y[row] = sum;
}
