// Mistake: there is no barrier between writing and reading the tile.
constexpr int kBlock = 64;

__global__ void reverse_tile(const int* x, int* y, int n) {
  __shared__ int tile[kBlock];
  int t = threadIdx.x;
  int start = blockIdx.x * kBlock;
  int count = min(kBlock, n - start);

  if (t < count) tile[t] = x[start + t];
  if (t < count) y[start + t] = tile[count - 1 - t];
}
