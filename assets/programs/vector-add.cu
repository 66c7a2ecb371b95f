// Adds two waves, with one thread for each element.

#include <cmath>
#include <cstdio>
#include <vector>

__global__ void add(const float* a, const float* b, float* sum,
                    int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The last block can have more threads than elements.
  if (i < n) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> host_a(n), host_b(n), result(n);
  for (int i = 0; i < n; i++) {
    host_a[i] = sinf(0.0126f * i);
    host_b[i] = 0.3f * sinf(0.11f * i);
  }

  float *a, *b, *sum;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemcpy(a, host_a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, host_b.data(), bytes, cudaMemcpyHostToDevice);

  // Round up, so that every element gets a thread.
  const int block = 256;
  add<<<(n + block - 1) / block, block>>>(a, b, sum, n);

  // This copy waits for the kernel to finish.
  cudaMemcpy(result.data(), sum, bytes, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  cudaFree(sum);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  int right = 0;
  for (int i = 0; i < n; i++)
    right += fabsf(result[i] - (host_a[i] + host_b[i])) < 1e-6f;
  printf("%d of %d sums match the CPU.\n", right, n);
  return right == n ? 0 : 1;
}
