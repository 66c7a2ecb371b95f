constexpr int kTile = 16;

__global__ void tiled_product(const float* a, const float* b, float* c,
                              int rows, int inner, int cols) {
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int row = blockIdx.y * kTile + ty;
  int col = blockIdx.x * kTile + tx;
  // In each step, load two tiles, and add their products to a sum.
  // Write the sum after the last step.
}
