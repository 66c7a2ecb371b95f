// Mirrors around the middle, which turn slowly.

__device__ uchar4 pixel_at(const uchar4* in, int width,
                           int height, float x, float y) {
  int column = min(max((int)(x + 0.5f), 0), width - 1);
  int row = min(max((int)(y + 0.5f), 0), height - 1);
  return in[row * width + column];
}

// mirrors: 2 to 16, default 6
// zoom: 0.5 to 3, default 1.4
__global__ void kaleidoscope(const uchar4* in, uchar4* out,
                             int width, int height, int mirrors,
                             float zoom, float time) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float dx = x - width / 2.0f;
  float dy = y - height / 2.0f;
  float radius = sqrtf(dx * dx + dy * dy) / zoom;
  // Fold every slice of the circle onto the first.
  float slices = atan2f(dy, dx) * mirrors / 6.2832f;
  float folded = fabsf(slices - floorf(slices) - 0.5f);
  float angle = folded * 6.2832f / mirrors + 0.2f * time;
  out[y * width + x] = pixel_at(
      in, width, height, width / 2.0f + radius * __cosf(angle),
      height / 2.0f + radius * __sinf(angle));
}
