// One work-item a pixel, with a bounds check.
kernel void run(global const uchar4* in, global uchar4* out, constant float* weights,
                int width, int height, int radius) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;

  uchar4 p = in[y * width + x];
  uchar g = .299f * p.x + .587f * p.y + .114f * p.z;
  out[y * width + x] = (uchar4)(g, g, g, p.w);
}
