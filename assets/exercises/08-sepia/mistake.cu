// Mistake: all three channels get the same value, which makes gray.
__global__ void sepia(const uchar4* in, uchar4* out, int width,
                      int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  uchar4 p = in[y * width + x];
  float gray = 0.299f * p.x + 0.587f * p.y + 0.114f * p.z;
  out[y * width + x] = make_uchar4(gray, gray, gray, p.w);
}
