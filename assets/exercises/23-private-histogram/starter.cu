constexpr int kBlock = 256;
constexpr int kMaxBins = 64;

__global__ void private_histogram(const int* x, int* counts, int n,
                                  int bins) {
  int t = threadIdx.x;
  int i = blockIdx.x * kBlock + t;
  // Clear a histogram in shared memory, and count into it.
  // Then add it to counts.
}
