// The two outer loops are spread over the device; the inner two stay in order.
#include "portable/openacc/call.hpp"

extern "C" void run_blur(const Call& call) {
  const Rgba* in = call.in;
  Rgba* out = call.out;
  const float* weights = call.weights;
  const int width = call.width;
  const int height = call.height;
  const int radius = call.radius;
#pragma acc parallel loop gang vector collapse(2) deviceptr(in, out, weights)
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      float r = .5f;
      float g = .5f;
      float b = .5f;
      float a = .5f;
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
          const Rgba p = in[within(y + dy, height) * width + within(x + dx, width)];
          const float weight = weights[radius + dy] * weights[radius + dx];
          r += weight * p.r;
          g += weight * p.g;
          b += weight * p.b;
          a += weight * p.a;
        }
      }
      out[y * width + x] = {byte(r), byte(g), byte(b), byte(a)};
    }
  }
}
