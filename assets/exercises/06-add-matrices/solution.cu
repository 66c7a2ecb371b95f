__global__ void add_matrices(const int* a, const int* b, int* c, int rows,
                             int cols) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  int i = row * cols + col;
  c[i] = a[i] + b[i];
}
