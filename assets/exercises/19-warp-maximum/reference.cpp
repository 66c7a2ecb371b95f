void reference(const int* x, int* y, int n) {
  for (int i = 0; i < n; ++i) {
    if (i % 32 == 0 || x[i] > y[i / 32]) y[i / 32] = x[i];
  }
}
