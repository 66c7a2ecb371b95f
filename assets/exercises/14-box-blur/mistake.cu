// Mistake: the sum is kept in a byte, which overflows.
__global__ void box_blur(const unsigned char* in, unsigned char* out,
                         int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  unsigned char sum = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      int row = min(max(y + dy, 0), height - 1);
      int col = min(max(x + dx, 0), width - 1);
      sum += in[row * width + col];
    }
  }
  int side = 2 * radius + 1;
  out[y * width + x] = sum / (side * side);
}
