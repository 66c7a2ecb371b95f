// A function that the loop calls needs a directive of its own.
#include "portable/openacc/call.hpp"

namespace {

#pragma acc routine seq
int luma(const Rgba* in, int width, int height, int x, int y) {
  const Rgba p = in[within(y, height) * width + within(x, width)];
  return (299 * p.r + 587 * p.g + 114 * p.b) / 1000;
}

}  // namespace

extern "C" void run_sobel(const Call& call) {
  const Rgba* in = call.in;
  Rgba* out = call.out;
  const int w = call.width;
  const int h = call.height;
#pragma acc parallel loop gang vector collapse(2) deviceptr(in, out)
  for (int y = 0; y < h; ++y) {
    for (int x = 0; x < w; ++x) {
      const int falling = luma(in, w, h, x + 1, y + 1) - luma(in, w, h, x - 1, y - 1);
      const int rising = luma(in, w, h, x + 1, y - 1) - luma(in, w, h, x - 1, y + 1);
      const int across = luma(in, w, h, x + 1, y) - luma(in, w, h, x - 1, y);
      const int down = luma(in, w, h, x, y + 1) - luma(in, w, h, x, y - 1);
      const int gx = falling + rising + 2 * across;
      const int gy = falling - rising + 2 * down;
      const float slope = __builtin_sqrtf(static_cast<float>(gx * gx + gy * gy));
      const unsigned char edge = byte(slope < 255 ? slope + .5f : 255);
      out[y * w + x] = {edge, edge, edge, in[y * w + x].a};
    }
  }
}
