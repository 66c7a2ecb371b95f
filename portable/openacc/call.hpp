// What the program passes to a loop in the OpenACC module. The pointers are the
// device's.
#pragma once

struct alignas(4) Rgba {
  unsigned char r, g, b, a;
};

struct Call {
  const Rgba* in;
  Rgba* out;
  const float* weights;
  int width;
  int height;
  int radius;
  int count;  // the setting `n`
};

#ifdef _OPENACC
#pragma acc routine seq
#endif
inline int within(int index, int count) {
  if (index < 0) return 0;
  return index < count ? index : count - 1;
}

#ifdef _OPENACC
#pragma acc routine seq
#endif
inline unsigned char byte(float value) { return static_cast<unsigned char>(value); }
