__global__ void matrix_product(const int* a, const int* b, int* c, int rows,
                               int inner, int cols) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  int sum = 0;
  for (int k = 0; k < inner; ++k) {
    sum += a[row * inner + k] * b[k * cols + col];
  }
  c[row * cols + col] = sum;
}
