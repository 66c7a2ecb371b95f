__global__ void rank_sort(const int* keys, int* sorted, int* order, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  // Count the keys that come before keys[i], and write both outputs.
}
