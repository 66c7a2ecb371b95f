void reference(const int* values, const int* columns, const int* x, int* y,
               int n, int slots) {
  for (int row = 0; row < n; ++row) {
    int sum = 0;
    for (int s = 0; s < slots; ++s) {
      int entry = s * n + row;
      int col = columns[entry];
      if (col >= 0) sum += values[entry] * x[col];
    }
    y[row] = sum;
  }
}
