#include <cmath>

void reference(const float* x, float* y, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    const float* in = x + row * cols;
    double largest = in[0];
    for (int c = 1; c < cols; ++c) largest = std::fmax(largest, in[c]);
    double sum = 0;
    for (int c = 0; c < cols; ++c) sum += std::exp(in[c] - largest);
    for (int c = 0; c < cols; ++c) {
      y[row * cols + c] = std::exp(in[c] - largest) / sum;
    }
  }
}
