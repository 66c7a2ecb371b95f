// A whirlpool: the nearer the middle, the further it turns.

__device__ uchar4 pixel_at(const uchar4* in, int width,
                           int height, float x, float y) {
  int column = min(max((int)(x + 0.5f), 0), width - 1);
  int row = min(max((int)(y + 0.5f), 0), height - 1);
  return in[row * width + column];
}

// turns: -2 to 2, default 0.6
// reach: 0.1 to 1, default 0.55. A share of the height
__global__ void swirl(const uchar4* in, uchar4* out, int width,
                      int height, float turns, float reach) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // Each thread asks where its own pixel comes from.
  float dx = x - width / 2.0f;
  float dy = y - height / 2.0f;
  float near =
      fmaxf(0, 1 - sqrtf(dx * dx + dy * dy) / (reach * height));
  float angle = 6.2832f * turns * near * near;
  float c = __cosf(angle);
  float s = __sinf(angle);
  out[y * width + x] =
      pixel_at(in, width, height, width / 2.0f + c * dx - s * dy,
               height / 2.0f + s * dx + c * dy);
}
