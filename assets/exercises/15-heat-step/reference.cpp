void reference(const float* a, float* b, int rows, int cols, float rate) {
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      int i = row * cols + col;
      if (row == 0 || row == rows - 1 || col == 0 || col == cols - 1) {
        b[i] = a[i];
        continue;
      }
      float around = a[i - 1] + a[i + 1] + a[i - cols] + a[i + cols];
      b[i] = a[i] + rate * (around - 4.0f * a[i]);
    }
  }
}
