// The plain loop, with one line that asks for it to be spread over the device.
#include "portable/openacc/call.hpp"

extern "C" void run_gray(const Call& call) {
  const Rgba* in = call.in;
  Rgba* out = call.out;
  const int pixels = call.width * call.height;
#pragma acc parallel loop deviceptr(in, out)
  for (int i = 0; i < pixels; ++i) {
    const Rgba p = in[i];
    const auto g = static_cast<unsigned char>(.299f * p.r + .587f * p.g + .114f * p.b);
    out[i] = {g, g, g, p.a};
  }
}
