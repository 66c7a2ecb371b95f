constexpr int kTile = 32;

__global__ void transpose(const int* a, int* b, int rows, int cols) {
  // The extra column puts the elements of a column in different banks.
  __shared__ int tile[kTile][kTile + 1];
  int tx = threadIdx.x;
  int ty = threadIdx.y;

  int r = blockIdx.y * kTile + ty;
  int c = blockIdx.x * kTile + tx;
  if (r < rows && c < cols) tile[ty][tx] = a[r * cols + c];
  __syncthreads();

  // Now tx runs along a row of b.
  r = blockIdx.y * kTile + tx;
  c = blockIdx.x * kTile + ty;
  if (r < rows && c < cols) b[c * rows + r] = tile[tx][ty];
}
