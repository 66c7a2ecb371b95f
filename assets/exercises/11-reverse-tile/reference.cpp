#include <algorithm>

void reference(const int* x, int* y, int n) {
  for (int start = 0; start < n; start += 64) {
    int count = std::min(64, n - start);
    for (int t = 0; t < count; ++t) y[start + t] = x[start + count - 1 - t];
  }
}
