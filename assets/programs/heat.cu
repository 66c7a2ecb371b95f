// Spreads heat over a plate, swapping two buffers.

#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

// A missing neighbour counts as the cell itself, so no heat
// leaves the plate.
__host__ __device__ float next_value(const float* t, int x, int y,
                                     int width, int height) {
  int i = y * width + x;
  float left = t[x > 0 ? i - 1 : i];
  float right = t[x < width - 1 ? i + 1 : i];
  float up = t[y > 0 ? i - width : i];
  float down = t[y < height - 1 ? i + width : i];
  // A rate above 0.25 would make the steps unstable.
  return t[i] + 0.2f * (left + right + up + down - 4 * t[i]);
}

__global__ void diffuse(const float* in, float* out, int width,
                        int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = next_value(in, x, y, width, height);
}

int main() {
  const int width = 128, height = 96, steps = 100;
  const int n = width * height;
  const size_t bytes = n * sizeof(float);
  // The start is a hot spiral with three arms.
  std::vector<float> plate(n), next(n), result(n);
  for (int i = 0; i < n; i++) {
    float x = i % width - width / 2, y = i / width - height / 2;
    float radius = hypotf(x, y);
    float arm = sinf(3 * atan2f(y, x) + 0.2f * radius);
    plate[i] = radius < 44 && arm > 0.3f ? 100 : 0;
  }

  float *heat_a, *heat_b;
  cudaMalloc(&heat_a, bytes);
  cudaMalloc(&heat_b, bytes);
  cudaMemcpy(heat_a, plate.data(), bytes, cudaMemcpyHostToDevice);

  // With one buffer, a thread could read a neighbour that
  // another thread has already changed.
  float *in = heat_a, *out = heat_b;
  dim3 block(16, 16);
  dim3 grid((width + block.x - 1) / block.x,
            (height + block.y - 1) / block.y);
  for (int step = 0; step < steps; step++) {
    diffuse<<<grid, block>>>(in, out, width, height);
    std::swap(in, out);
  }

  cudaMemcpy(result.data(), in, bytes, cudaMemcpyDeviceToHost);
  cudaFree(heat_a);
  cudaFree(heat_b);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < n; i++)
      next[i] = next_value(plate.data(), i % width, i / width,
                           width, height);
    plate.swap(next);
  }
  int right = 0;
  float hottest = 0;
  for (int i = 0; i < n; i++) {
    right += fabsf(result[i] - plate[i]) < 0.01f;
    hottest = fmaxf(hottest, result[i]);
  }
  printf("The hottest cell cooled from 100 to %.0f.\n", hottest);
  printf("%d of %d cells match the CPU.\n", right, n);
  return right == n ? 0 : 1;
}
