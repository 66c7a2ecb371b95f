// Printed dots of cyan, magenta and yellow ink.

// How much paper shows at (x, y), from 0 to 255.
__device__ float paper(float level, int x, int y, float angle,
                       float spacing) {
  float u = (x * cosf(angle) - y * sinf(angle)) / spacing;
  float v = (x * sinf(angle) + y * cosf(angle)) / spacing;
  u -= rintf(u);
  v -= rintf(v);
  float radius = 0.66f * sqrtf(1 - level / 255);
  float beyond = (sqrtf(u * u + v * v) - radius) * spacing;
  return 255 * fminf(fmaxf(beyond + 0.5f, 0), 1);
}

// spacing: 4 to 40, default 12. From one dot to the next
__global__ void halftone(const uchar4* in, uchar4* out, int width,
                         int height, float spacing) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // Each ink has its own angle, as on a printing press.
  uchar4 p = in[y * width + x];
  out[y * width + x] =
      make_uchar4(paper(p.x, x, y, 0.26f, spacing),
                  paper(p.y, x, y, 1.31f, spacing),
                  paper(p.z, x, y, 0, spacing), p.w);
}
