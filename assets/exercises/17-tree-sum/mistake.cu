// Mistake: every thread uses a global atomic, which is over the limit.
constexpr int kBlock = 256;

__global__ void tree_sum(const int* x, int* total, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);
}
