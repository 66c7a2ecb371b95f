// Mistake: the barrier before the tiles are replaced is missing.
constexpr int kTile = 16;

__global__ void tiled_product(const float* a, const float* b, float* c,
                              int rows, int inner, int cols) {
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int row = blockIdx.y * kTile + ty;
  int col = blockIdx.x * kTile + tx;

  float sum = 0.0f;
  for (int start = 0; start < inner; start += kTile) {
    bool in_a = row < rows && start + tx < inner;
    bool in_b = start + ty < inner && col < cols;
    a_tile[ty][tx] = in_a ? a[row * inner + start + tx] : 0.0f;
    b_tile[ty][tx] = in_b ? b[(start + ty) * cols + col] : 0.0f;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}
