void reference(const float* a, const float* b, float* result, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += a[i] * b[i];
  result[0] = sum;
}
