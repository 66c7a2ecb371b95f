// Draws a Julia set, with one thread for each pixel.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Goes smoothly from 1 to 0 and back, with a period of 1.
__host__ __device__ float wave(float phase) {
  float t = fabsf(2 * (phase - floorf(phase)) - 1);
  return t * t * (3 - 2 * t);
}

// Repeats z = z * z + c. The colour shows how soon z escapes.
__host__ __device__ uchar4 colour_at(int x, int y, int width,
                                     int height) {
  const int limit = 200;
  float re = (x - 0.5f * (width - 1)) * 1.9f / height;
  float im = (y - 0.5f * (height - 1)) * 1.9f / height;
  int step = 0;
  for (; step < limit && re * re + im * im < 64; step++) {
    float next_re = re * re - im * im - 0.78f;
    im = 2 * re * im + 0.17f;
    re = next_re;
  }
  if (step == limit) return make_uchar4(0, 0, 0, 255);

  // A fraction of a step removes the bands between colours.
  float smooth = step + 4 - log2f(log2f(re * re + im * im));
  float phase = 0.143f * sqrtf(smooth);
  float light = 255 * fminf(smooth / 16, 1);
  return make_uchar4(light * wave(phase + 0.16f),
                     light * wave(phase + 0.38f),
                     light * wave(phase + 0.6f), 255);
}

__global__ void julia(uchar4* picture, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  picture[y * width + x] = colour_at(x, y, width, height);
}

int main() {
  const int width = 384, height = 216, n = width * height;
  const size_t bytes = n * sizeof(uchar4);
  uchar4* picture;
  cudaMalloc(&picture, bytes);

  // A warp runs until its slowest pixel is done. Pixels that are
  // close together usually need a similar number of steps.
  dim3 block(8, 16);
  dim3 grid((width + block.x - 1) / block.x,
            (height + block.y - 1) / block.y);
  julia<<<grid, block>>>(picture, width, height);

  std::vector<uchar4> result(n);
  cudaMemcpy(result.data(), picture, bytes,
             cudaMemcpyDeviceToHost);
  cudaFree(picture);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  // Rounding differences grow near the edge of the set, so a
  // few pixels may differ from the CPU's.
  int close = 0;
  for (int i = 0; i < n; i++) {
    uchar4 a = result[i];
    uchar4 b = colour_at(i % width, i / width, width, height);
    int gap = abs(a.x - b.x) + abs(a.y - b.y) + abs(a.z - b.z);
    close += gap <= 6 && a.w == b.w;
  }
  bool right = close >= 0.99 * n;
  printf("The %d x %d picture %s the CPU's.\n", width, height,
         right ? "matches" : "does not match");
  return right ? 0 : 1;
}
