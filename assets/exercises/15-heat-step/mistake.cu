// Mistake: the threads on the border return without writing.
__global__ void heat_step(const float* a, float* b, int rows, int cols,
                          float rate) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || col >= cols) return;
  int i = row * cols + col;
  if (row == 0 || row == rows - 1 || col == 0 || col == cols - 1) {
    return;
  }
  float around = a[i - 1] + a[i + 1] + a[i - cols] + a[i + cols];
  b[i] = a[i] + rate * (around - 4.0f * a[i]);
}
