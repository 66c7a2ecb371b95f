void reference(const int* x, int* sums, int n) {
  for (int i = 0; i < n; ++i) sums[i / 128] += x[i];
}
