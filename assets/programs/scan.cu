// Computes the running sum of an array in three launches.

#include <cmath>
#include <cstdio>
#include <vector>

// Each block scans its own part, and writes that part's total.
__global__ void scan_blocks(const int* in, int* out, int* totals,
                            int n) {
  __shared__ int sums[1024];  // Enough for the largest block.
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int step = 1; step < blockDim.x; step *= 2) {
    int left = t >= step ? sums[t - step] : 0;
    // Every thread must read before any thread writes.
    __syncthreads();
    sums[t] += left;
    __syncthreads();
  }
  if (i < n) out[i] = sums[t];
  if (t == blockDim.x - 1) totals[blockIdx.x] = sums[t];
}

// Each part still lacks the sum of all the parts before it.
__global__ void add_back(int* out, const int* offsets,
                         int part_size, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int part = i / part_size;
  if (i < n && part > 0) out[i] += offsets[part - 1];
}

int main() {
  const int n = 4000, block = 256;
  const int blocks = (n + block - 1) / block;
  static_assert(blocks <= block, "One block must scan the sums.");
  const size_t bytes = n * sizeof(int);
  std::vector<int> input(n), result(n);
  for (int i = 0; i < n; i++)
    input[i] = lround(20 + 50 * sin(0.005 * i));

  int *values, *scanned, *block_sums, *offsets, *total;
  cudaMalloc(&values, bytes);
  cudaMalloc(&scanned, bytes);
  cudaMalloc(&block_sums, blocks * sizeof(int));
  cudaMalloc(&offsets, blocks * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemcpy(values, input.data(), bytes, cudaMemcpyHostToDevice);

  scan_blocks<<<blocks, block>>>(values, scanned, block_sums, n);
  scan_blocks<<<1, block>>>(block_sums, offsets, total, blocks);
  add_back<<<blocks, block>>>(scanned, offsets, block, n);

  cudaMemcpy(result.data(), scanned, bytes,
             cudaMemcpyDeviceToHost);
  cudaFree(values);
  cudaFree(scanned);
  cudaFree(block_sums);
  cudaFree(offsets);
  cudaFree(total);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  int right = 0, sum = 0;
  for (int i = 0; i < n; i++) {
    sum += input[i];
    right += result[i] == sum;
  }
  printf("%d of %d running sums match the CPU.\n", right, n);
  return right == n ? 0 : 1;
}
