// Mistake: a is read by the column, and b by the row.
__global__ void outer_sum(const int* a, const int* b, int* c, int rows,
                          int cols) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  c[row * cols + col] = a[col] + b[row];
}
