__global__ void box_blur(const unsigned char* in, unsigned char* out,
                         int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  // Add the pixels of the square, and write their average.
}
