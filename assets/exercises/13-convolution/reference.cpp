void reference(const int* x, const int* weights, int* y, int n,
               int radius) {
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k <= 2 * radius; ++k) {
      int j = i + k - radius;
      if (j >= 0 && j < n) y[i] += weights[k] * x[j];
    }
  }
}
