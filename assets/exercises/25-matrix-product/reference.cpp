void reference(const int* a, const int* b, int* c, int rows, int inner,
               int cols) {
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      for (int k = 0; k < inner; ++k) {
        c[row * cols + col] += a[row * inner + k] * b[k * cols + col];
      }
    }
  }
}
