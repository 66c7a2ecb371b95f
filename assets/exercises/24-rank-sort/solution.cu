__global__ void rank_sort(const int* keys, int* sorted, int* order, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int key = keys[i];
  int rank = 0;
  for (int j = 0; j < n; ++j) {
    if (keys[j] < key || (keys[j] == key && j < i)) ++rank;
  }
  sorted[rank] = key;
  order[rank] = i;
}
