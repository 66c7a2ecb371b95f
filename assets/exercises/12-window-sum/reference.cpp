void reference(const int* x, int* y, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = i - 3; j <= i + 3; ++j) {
      if (j >= 0 && j < n) y[i] += x[j];
    }
  }
}
