// Multiplies two matrices with tiles in shared memory.

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int tile = 16;

// a is rows x inner, and b is inner x columns. The block must be
// square, at most 32 x 32, because it is also the tile.
__global__ void multiply(const float* a, const float* b,
                         float* product, int rows, int columns,
                         int inner) {
  __shared__ float tile_a[32][32], tile_b[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, side = blockDim.x;
  int x = blockIdx.x * side + tx;
  int y = blockIdx.y * side + ty;

  // Threads outside the product stay, because they load too.
  float sum = 0;
  for (int k = 0; k < inner; k += side) {
    // Zeros beyond the edges do not change the sum.
    bool in_a = y < rows && k + tx < inner;
    bool in_b = x < columns && k + ty < inner;
    tile_a[ty][tx] = in_a ? a[y * inner + k + tx] : 0;
    tile_b[ty][tx] = in_b ? b[(k + ty) * columns + x] : 0;
    __syncthreads();
    for (int i = 0; i < side; i++)
      sum += tile_a[ty][i] * tile_b[i][tx];
    // All reads must end before the next tiles are loaded.
    __syncthreads();
  }
  if (x < columns && y < rows) product[y * columns + x] = sum;
}

std::vector<float> rings(int width, int height) {
  std::vector<float> values(width * height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      values[y * width + x] =
          cosf(0.3f * hypotf(x - width / 2, y - height / 2));
  return values;
}

int main() {
  // None of these is a multiple of the tile.
  const int rows = 70, columns = 90, inner = 50;
  std::vector<float> host_a = rings(inner, rows);
  std::vector<float> host_b = rings(columns, inner);
  std::vector<float> result(rows * columns);
  const size_t a_bytes = host_a.size() * sizeof(float);
  const size_t b_bytes = host_b.size() * sizeof(float);
  const size_t bytes = result.size() * sizeof(float);

  float *a, *b, *product;
  cudaMalloc(&a, a_bytes);
  cudaMalloc(&b, b_bytes);
  cudaMalloc(&product, bytes);
  cudaMemcpy(a, host_a.data(), a_bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(b, host_b.data(), b_bytes, cudaMemcpyHostToDevice);

  dim3 block(tile, tile);
  dim3 grid((columns + tile - 1) / tile,
            (rows + tile - 1) / tile);
  multiply<<<grid, block>>>(a, b, product, rows, columns, inner);

  cudaMemcpy(result.data(), product, bytes,
             cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  cudaFree(product);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  int right = 0;
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) {
      float sum = 0;
      for (int k = 0; k < inner; k++)
        sum += host_a[y * inner + k] * host_b[k * columns + x];
      right += fabsf(result[y * columns + x] - sum) < 1e-3f;
    }
  printf("%d of %d match the CPU.\n", right, rows * columns);
  return right == rows * columns ? 0 : 1;
}
