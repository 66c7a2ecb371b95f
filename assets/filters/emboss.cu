// Relief, as if pressed into metal and lit from one side.

__device__ uchar4 pixel_at(const uchar4* in, int width,
                           int height, float x, float y) {
  int column = min(max((int)(x + 0.5f), 0), width - 1);
  int row = min(max((int)(y + 0.5f), 0), height - 1);
  return in[row * width + column];
}

// angle: 0 to 360, default 45. Where the light comes from
// depth: 0 to 8, default 3
// colour: 0 to 1, default 0.35
__global__ void emboss(const uchar4* in, uchar4* out, int width,
                       int height, float angle, float depth,
                       float colour) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float dx = 2 * cosf(angle * 0.017453f);
  float dy = 2 * sinf(angle * 0.017453f);
  uchar4 a = pixel_at(in, width, height, x + dx, y + dy);
  uchar4 b = pixel_at(in, width, height, x - dx, y - dy);
  float slope = (a.x + a.y + a.z - b.x - b.y - b.z) / 3.0f;
  auto shade = [=](float own) {
    float level = 128 + depth * slope + colour * (own - 128);
    return fminf(fmaxf(level, 0), 255);
  };
  uchar4 p = in[y * width + x];
  out[y * width + x] =
      make_uchar4(shade(p.x), shade(p.y), shade(p.z), p.w);
}
