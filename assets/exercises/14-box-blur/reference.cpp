#include <algorithm>

void reference(const unsigned char* in, unsigned char* out, int width,
               int height, int radius) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      int sum = 0;
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
          int row = std::min(std::max(y + dy, 0), height - 1);
          int col = std::min(std::max(x + dx, 0), width - 1);
          sum += in[row * width + col];
        }
      }
      int side = 2 * radius + 1;
      out[y * width + x] = sum / (side * side);
    }
  }
}
