// Counts values, with private bins for each block.

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int bin_count = 64;

// Every value must be from 0 to bin_count - 1.
__global__ void histogram(const int* values, int* bins, int n) {
  // Only this block's threads compete for these bins.
  __shared__ int private_bins[bin_count];
  for (int b = threadIdx.x; b < bin_count; b += blockDim.x)
    private_bins[b] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    atomicAdd(&private_bins[values[i]], 1);
  __syncthreads();

  // Global memory gets one atomic per bin, not one per value.
  for (int b = threadIdx.x; b < bin_count; b += blockDim.x)
    atomicAdd(&bins[b], private_bins[b]);
}

int main() {
  const int n = 30000;
  std::vector<int> input(n), expected(bin_count),
      result(bin_count);
  for (int i = 0; i < n; i++) {
    // A sum of unrelated waves is usually near its mean, so each
    // of the two means makes a hump.
    double mean = i < n * 3 / 5 ? 20 : 45;
    double waves =
        sin(0.008 * i) + sin(0.0272 * i) + sin(0.0462 * i);
    input[i] = lround(mean + 5 * waves);
    expected[input[i]]++;
  }

  const size_t bin_bytes = bin_count * sizeof(int);
  int *values, *bins;
  cudaMalloc(&values, n * sizeof(int));
  cudaMalloc(&bins, bin_bytes);
  cudaMemcpy(values, input.data(), n * sizeof(int),
             cudaMemcpyHostToDevice);
  // The kernel only adds, so the bins must start at zero.
  cudaMemset(bins, 0, bin_bytes);

  histogram<<<16, 256>>>(values, bins, n);

  cudaMemcpy(result.data(), bins, bin_bytes,
             cudaMemcpyDeviceToHost);
  cudaFree(values);
  cudaFree(bins);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  int right = 0;
  for (int b = 0; b < bin_count; b++)
    right += result[b] == expected[b];
  printf("%d of %d bins match the CPU.\n", right, bin_count);
  return right == bin_count ? 0 : 1;
}
