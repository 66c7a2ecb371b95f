// A mosaic: each square takes the colour of its middle.

// size: 2 to 96, default 24. The side of a square
// grout: 0 to 1, default 0.3. How dark the joints are
__global__ void pixelate(const uchar4* in, uchar4* out, int width,
                         int height, int size, float grout) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int column = min(x / size * size + size / 2, width - 1);
  int row = min(y / size * size + size / 2, height - 1);
  uchar4 p = in[row * width + column];
  bool joint = x % size <= size / 12 || y % size <= size / 12;
  float light = joint ? 1 - grout : 1;
  out[y * width + x] =
      make_uchar4(p.x * light, p.y * light, p.z * light, p.w);
}
