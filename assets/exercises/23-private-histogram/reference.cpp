void reference(const int* x, int* counts, int n, int bins) {
  for (int i = 0; i < n; ++i) ++counts[x[i]];
}
