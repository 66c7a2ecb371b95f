// Sums an array with a shared-memory tree, in two passes.

#include <cmath>
#include <cstdio>
#include <vector>

// Each block writes one sum.
__global__ void reduce(const int* in, int* sums, int n) {
  __shared__ int tree[1024];  // Enough for the largest block.
  int t = threadIdx.x;

  // This loop lets a grid of any size cover the whole array.
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n;
       i += gridDim.x * blockDim.x)
    sum += in[i];
  tree[t] = sum;
  __syncthreads();

  // Add the upper half to the lower half until one value is
  // left. Rounding up makes this work for any block size.
  for (int count = blockDim.x; count > 1;) {
    int half = (count + 1) / 2;
    if (t + half < count) tree[t] += tree[t + half];
    __syncthreads();
    count = half;
  }
  if (t == 0) sums[blockIdx.x] = tree[0];
}

int main() {
  const int n = 16000, block = 256;
  const int blocks = (n + block - 1) / block;
  // Integers give the same sum in any order. Floats do not.
  std::vector<int> input(n);
  int expected = 0;
  for (int i = 0; i < n; i++) {
    input[i] =
        lround(100 + 60 * sin(0.001 * i) + 25 * sin(0.0047 * i));
    expected += input[i];
  }

  int *values, *block_sums, *total;
  cudaMalloc(&values, n * sizeof(int));
  cudaMalloc(&block_sums, blocks * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemcpy(values, input.data(), n * sizeof(int),
             cudaMemcpyHostToDevice);

  // Blocks cannot wait for each other, so a second launch adds
  // up their sums.
  reduce<<<blocks, block>>>(values, block_sums, n);
  reduce<<<1, block>>>(block_sums, total, blocks);

  int result = 0;
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(values);
  cudaFree(block_sums);
  cudaFree(total);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  printf("The sum is %d. The CPU gets %d.\n", result, expected);
  return result == expected ? 0 : 1;
}
