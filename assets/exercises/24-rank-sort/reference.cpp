#include <algorithm>

void reference(const int* keys, int* sorted, int* order, int n) {
  for (int i = 0; i < n; ++i) order[i] = i;
  std::stable_sort(order, order + n,
                   [keys](int a, int b) { return keys[a] < keys[b]; });
  for (int p = 0; p < n; ++p) sorted[p] = keys[order[p]];
}
