__global__ void sepia(const uchar4* in, uchar4* out, int width,
                      int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  uchar4 p = in[y * width + x];
  float r = 0.39f * p.x + 0.77f * p.y + 0.19f * p.z;
  float g = 0.35f * p.x + 0.69f * p.y + 0.17f * p.z;
  float b = 0.27f * p.x + 0.53f * p.y + 0.13f * p.z;
  out[y * width + x] = make_uchar4(fminf(r, 255.0f), fminf(g, 255.0f),
                                   fminf(b, 255.0f), p.w);
}
