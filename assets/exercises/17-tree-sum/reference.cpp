void reference(const int* x, int* total, int n) {
  for (int i = 0; i < n; ++i) total[0] += x[i];
}
