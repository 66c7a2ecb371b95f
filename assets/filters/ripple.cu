// Rings on water. The parameter `time` makes them move.

__device__ uchar4 pixel_at(const uchar4* in, int width,
                           int height, float x, float y) {
  int column = min(max((int)(x + 0.5f), 0), width - 1);
  int row = min(max((int)(y + 0.5f), 0), height - 1);
  return in[row * width + column];
}

// rings: 2 to 40, default 12
// depth: 0 to 1, default 0.4
__global__ void ripple(const uchar4* in, uchar4* out, int width,
                       int height, float rings, float depth,
                       float time) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float dx = (x - width / 2.0f) / height;
  float dy = (y - height / 2.0f) / height;
  float distance = sqrtf(dx * dx + dy * dy) + 0.001f;
  float wave =
      depth * __sinf(6.2832f * rings * distance - 4 * time);
  // A slope bends the light, and catches some of it.
  float push = wave * height / (5 * rings * distance);
  uchar4 p =
      pixel_at(in, width, height, x + push * dx, y + push * dy);
  float light = 1 + 0.25f * wave;
  out[y * width + x] = make_uchar4(fminf(255, p.x * light),
                                   fminf(255, p.y * light),
                                   fminf(255, p.z * light), p.w);
}
