__global__ void mirror(const uchar4* in, uchar4* out, int width,
                       int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  // Add a guard, and copy one pixel from the other side of the row.
}
