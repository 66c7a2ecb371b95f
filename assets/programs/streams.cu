// Overlaps copies and kernels on three streams.

#include <cmath>
#include <cstdio>
#include <vector>

// A window that rises from 0 to 1 and falls back to 0.
__global__ void make_window(float* window, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) window[i] = 4.0f * i * (n - i) / n / n;
}

__global__ void apply_window(float* samples, const float* window,
                             int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) samples[i] *= window[i];
}

int main() {
  const int chunk = 2048, n = 6 * chunk, block = 256;
  const int blocks = (chunk + block - 1) / block;
  const size_t chunk_bytes = chunk * sizeof(float);

  // Copies overlap reliably only if the host memory is pinned.
  float* pinned;
  if (cudaMallocHost(&pinned, n * sizeof(float)) != cudaSuccess) {
    printf(
        "There is not enough pinned memory. Try a smaller n.\n");
    return 1;
  }
  std::vector<float> expected(n);
  for (int i = 0; i < n; i++) {
    pinned[i] = sinf(0.01f * i + 1e-6f * i * i);
    float along = (float)(i % chunk) / chunk;
    expected[i] = pinned[i] * 4 * along * (1 - along);
  }

  float *samples, *window;
  cudaMalloc(&samples, n * sizeof(float));
  cudaMalloc(&window, chunk_bytes);
  cudaStream_t streams[3];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  cudaEvent_t window_ready;
  cudaEventCreate(&window_ready);

  make_window<<<blocks, block, 0, streams[0]>>>(window, chunk);
  cudaEventRecord(window_ready, streams[0]);

  for (int first = 0; first < n; first += chunk) {
    cudaStream_t stream = streams[first / chunk % 3];
    cudaMemcpyAsync(samples + first, pinned + first, chunk_bytes,
                    cudaMemcpyHostToDevice, stream);
    // The kernel needs the window, but the copy above does not.
    cudaStreamWaitEvent(stream, window_ready, 0);
    apply_window<<<blocks, block, 0, stream>>>(samples + first,
                                               window, chunk);
    cudaMemcpyAsync(pinned + first, samples + first, chunk_bytes,
                    cudaMemcpyDeviceToHost, stream);
  }

  // The host must wait before it reads the results.
  for (cudaStream_t stream : streams)
    cudaStreamSynchronize(stream);
  int right = 0;
  for (int i = 0; i < n; i++)
    right += fabsf(pinned[i] - expected[i]) < 1e-5f;

  cudaEventDestroy(window_ready);
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFree(samples);
  cudaFree(window);
  cudaFreeHost(pinned);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  printf("%d of %d samples match the CPU.\n", right, n);
  return right == n ? 0 : 1;
}
