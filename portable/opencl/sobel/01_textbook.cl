// Each work-item takes the luma of its eight neighbours.
int luma(global const uchar4* in, int width, int height, int x, int y) {
  uchar4 p = in[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
  return (299 * p.x + 587 * p.y + 114 * p.z) / 1000;
}

#define AT(dx, dy) luma(in, width, height, x + dx, y + dy)

kernel void run(global const uchar4* in, global uchar4* out, constant float* weights,
                int width, int height, int radius) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;

  int falling = AT(1, 1) - AT(-1, -1);
  int rising = AT(1, -1) - AT(-1, 1);
  float2 slope = (float2)(falling + rising + 2 * (AT(1, 0) - AT(-1, 0)),
                          falling - rising + 2 * (AT(0, 1) - AT(0, -1)));
  uchar edge = min(length(slope) + .5f, 255.f);
  out[y * width + x] = (uchar4)(edge, edge, edge, in[y * width + x].w);
}
