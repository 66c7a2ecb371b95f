// Each work-item visits the whole square around its pixel.
kernel void run(global const uchar4* in, global uchar4* out, constant float* weights,
                int width, int height, int radius) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;

  float4 sum = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      uchar4 p = in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
      sum += weights[radius + dy] * weights[radius + dx] * convert_float4(p);
    }
  }
  out[y * width + x] = convert_uchar4_sat(sum + .5f);
}
