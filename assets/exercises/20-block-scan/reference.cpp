void reference(const int* x, int* y, int n) {
  for (int i = 0; i < n; ++i) y[i] = i % 128 == 0 ? x[i] : y[i - 1] + x[i];
}
