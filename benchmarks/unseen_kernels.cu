// Kernels of kinds that the built-in rungs lack, for checking the estimate. It was not fitted to them.
//
// usage: unseen_kernels          prints each kernel's cold time in microseconds
//        unseen_kernels NAME     launches that kernel once
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr int side = 2048, count = side * side, product_side = 512;

__device__ int global_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void saxpy(const float* x, float* y) { y[global_index()] += 2 * x[global_index()]; }

__global__ void strided(const float* x, float* y) { y[global_index() * 16] = x[global_index() * 16]; }

__global__ void gather(const float* x, float* y) {
  y[global_index()] = x[static_cast<unsigned>(global_index()) * 2654435761U % count];
}

__global__ void stencil(const float* x, float* y) {
  int i = global_index();
  if (i >= side && i < count - side) y[i] = x[i - side] + x[i - 1] + x[i + 1] + x[i + side] - 4 * x[i];
}

__global__ void sum_atomically(const float* x, float* y) { atomicAdd(y, x[global_index()]); }

__global__ void count_bins(const float* x, int* bins) {
  atomicAdd(&bins[static_cast<int>(x[global_index()] * 4095)], 1);
}

template <bool Interleaved>
__global__ void sum_in_tree(const float* x, float* y) {
  __shared__ float tree[256];
  unsigned t = threadIdx.x;
  tree[t] = x[global_index()];
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    unsigned stride = Interleaved ? step : blockDim.x / 2 / step;
    if (Interleaved ? t % (2 * stride) == 0 : t < stride) tree[t] += tree[t + stride];
  }
  if (t == 0) y[blockIdx.x] = tree[0];
}

__global__ void scan(const float* x, float* y) {
  __shared__ float sums[512];
  unsigned t = threadIdx.x;
  sums[t] = x[global_index()];
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    float before = t >= stride ? sums[t - stride] : 0;
    __syncthreads();
    sums[t] += before;
  }
  y[global_index()] = sums[t];
}

template <bool Coalesced>
__global__ void product(const float* x, float* y, int n) {
  int row = Coalesced ? global_index() / n : global_index() % n;
  int column = Coalesced ? global_index() % n : global_index() / n;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += x[row * n + k] * x[(n + k) * n + column];
  y[row * n + column] = sum;
}

__global__ void tiled_product(const float* x, float* y, unsigned n) {
  __shared__ float left[16][16], right[16][16];
  unsigned column = blockIdx.x * 16 + threadIdx.x;
  unsigned row = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (unsigned k = 0; k < n; k += 16) {
    left[threadIdx.y][threadIdx.x] = x[row * n + k + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = x[(n + k + threadIdx.y) * n + column];
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += left[threadIdx.y][i] * right[i][threadIdx.x];
    __syncthreads();
  }
  y[row * n + column] = sum;
}

template <bool ByRows>
__global__ void line_sums(const float* x, float* y, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += ByRows ? x[global_index() * n + k] : x[k * n + global_index()];
  y[global_index()] = sum;
}

template <class Number>
__global__ void iterate(const float* x, float* y, int rounds) {
  Number value = x[global_index()];
  for (int i = 0; i < rounds; ++i) value = value * value * Number(0.5) + Number(0.25);
  y[global_index()] = static_cast<float>(value);
}

__global__ void waves(const float* x, float* y, int rounds) {
  float value = x[global_index()];
  for (int i = 0; i < rounds; ++i) value = sinf(value) + expf(-value) / (1 + sqrtf(value));
  y[global_index()] = value;
}

__global__ void collatz(int* steps) {
  int taken = 0;
  for (unsigned n = global_index() % 65536 + 1; n != 1; ++taken) n = n % 2 != 0 ? 3 * n + 1 : n / 2;
  steps[global_index()] = taken;
}

__global__ void attract(const float* x, float* y, int n) {
  float own = x[global_index()];
  float force = 0;
  for (int other = 0; other < n; ++other) {
    float distance = x[other] - own;
    float inverse = rsqrtf(distance * distance + 1e-3f);
    force += distance * inverse * inverse * inverse;
  }
  y[global_index()] = force;
}

// Reading more than the L2 cache holds empties it, and keeps the GPU busy while the host queues the launch.
__global__ void displace(const float4* large, float* y) {
  if (large[global_index()].x == 1) *y = 0;
}

float cold_us(const std::function<void()>& launch, const float4* large, float* y) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> times(9);
  for (float& ms : times) {
    displace<<<count / 64, 256>>>(large, y);
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
  }
  std::ranges::sort(times);
  return 1000 * times[times.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<float> numbers(count);
  for (unsigned i = 0; i < count; ++i) numbers[i] = static_cast<float>(i * 2654435761U >> 8U) / (1U << 24U);
  float* x = nullptr;
  float* y = nullptr;
  cudaMalloc(&x, sizeof(float) * count);
  cudaMalloc(&y, sizeof(float) * count);
  cudaMemcpy(x, numbers.data(), sizeof(float) * count, cudaMemcpyHostToDevice);
  cudaMemset(y, 0, sizeof(float) * count);
  int* whole = reinterpret_cast<int*>(y);
  constexpr int n = product_side;
  const std::map<std::string, std::function<void()>> kernels{
      {"saxpy", [=] { saxpy<<<count / 256, 256>>>(x, y); }},
      {"saxpy-in-warps", [=] { saxpy<<<count / 32, 32>>>(x, y); }},
      {"strided", [=] { strided<<<count / 16 / 256, 256>>>(x, y); }},
      {"gather", [=] { gather<<<count / 256, 256>>>(x, y); }},
      {"stencil", [=] { stencil<<<count / 256, 256>>>(x, y); }},
      {"atomic-sum", [=] { sum_atomically<<<count / 8 / 256, 256>>>(x, y); }},
      {"histogram", [=] { count_bins<<<count / 256, 256>>>(x, whole); }},
      {"interleaved-tree", [=] { sum_in_tree<true><<<count / 256, 256>>>(x, y); }},
      {"sequential-tree", [=] { sum_in_tree<false><<<count / 256, 256>>>(x, y); }},
      {"scan", [=] { scan<<<count / 512, 512>>>(x, y); }},
      {"uncoalesced-product", [=] { product<false><<<n * n / 256, 256>>>(x, y, n); }},
      {"coalesced-product", [=] { product<true><<<n * n / 256, 256>>>(x, y, n); }},
      {"tiled-product", [=] { tiled_product<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(x, y, n); }},
      {"row-sums", [=] { line_sums<true><<<side / 128, 128>>>(x, y, side); }},
      {"column-sums", [=] { line_sums<false><<<side / 128, 128>>>(x, y, side); }},
      {"floats", [=] { iterate<float><<<count / 4 / 256, 256>>>(x, y, 400); }},
      {"doubles", [=] { iterate<double><<<count / 4 / 256, 256>>>(x, y, 400); }},
      {"functions", [=] { waves<<<count / 4 / 256, 256>>>(x, y, 20); }},
      {"collatz", [=] { collatz<<<count / 4 / 256, 256>>>(whole); }},
      {"n-body", [=] { attract<<<8192 / 128, 128>>>(x, y, 8192); }}};
  if (argc > 1) {
    kernels.at(argv[1])();
  } else {
    float4* large = nullptr;
    cudaMalloc(&large, 4 * sizeof(float4) * count);
    cudaMemset(large, 0, 4 * sizeof(float4) * count);
    for (const auto& [name, launch] : kernels)
      std::printf("%s\t%.1f\n", name.c_str(), cold_us(launch, large, y));
  }
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 3;
}
