#pragma once

namespace warpglass {

// The five-point Laplacian of an n x n grid. Calls take(row, column, value) for each entry, in order.
template <class Take>
void for_laplacian(int n, Take take) {
  for (int row = 0; row < n * n; ++row) {
    if (row >= n) take(row, row - n, -1.0F);
    if (row % n > 0) take(row, row - 1, -1.0F);
    take(row, row, 4.0F);
    if (row % n < n - 1) take(row, row + 1, -1.0F);
    if (row < n * n - n) take(row, row + n, -1.0F);
  }
}

}  // namespace warpglass
