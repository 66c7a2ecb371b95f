__global__ void sepia(const uchar4* in, uchar4* out, int width,
                      int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  // Read the pixel, compute its new color, and write it.
}
