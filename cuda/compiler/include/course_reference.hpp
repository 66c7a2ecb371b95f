// In place of the course's reference_calc.cpp.
#pragma once

inline void referenceCalculation(const uchar4* pixels, unsigned char* grey, size_t rows, size_t columns) {
  for (const uchar4* end = pixels + rows * columns; pixels != end; ++pixels)
    *grey++ = static_cast<unsigned char>(.299f * pixels->x + .587f * pixels->y + .114f * pixels->z);
}
