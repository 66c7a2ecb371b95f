void reference(const int* a, const int* b, int* c, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      c[row * cols + col] = a[row] + b[col];
    }
  }
}
