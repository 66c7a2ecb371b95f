#include <cstring>

#include "cuda/dialect/block_probe.cuh"
#include "cuda/runtime/cuda_error.hpp"
#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {
namespace {

constexpr unsigned blocks = 1024;
constexpr unsigned threads = 256;

__global__ void fill_words(unsigned* words, std::size_t count, unsigned value) {
  for (std::size_t i = blockIdx.x * threads + threadIdx.x; i < count; i += std::size_t{blocks} * threads)
    words[i] = value;
}

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

__global__ void read_words(uint4* words, std::size_t count) {
  unsigned seen = 0;
  for (std::size_t i = blockIdx.x * threads + threadIdx.x; i < count; i += std::size_t{blocks} * threads) {
    seen |= words[i].x | words[i].w;
  }
  if (seen != 0) words[0].y = seen;  // never, in a zeroed buffer; it keeps the loads alive
}

__global__ void smallest_tick(unsigned* nanoseconds) {
  unsigned long long smallest = ~0U;
  unsigned long long before = global_timer();
  for (int changes = 0, tries = 0; changes < 8 && tries < 1'000'000; ++tries) {
    const unsigned long long now = global_timer();
    if (now == before) continue;
    smallest = min(smallest, now - before);
    before = now;
    ++changes;
  }
  *nanoseconds = static_cast<unsigned>(smallest);
}

constexpr int chains = 8;
constexpr int links = 4096;

__global__ void arithmetic_chains(float* sink, float factor, float term) {
  float values[chains];
  for (int i = 0; i < chains; ++i) values[i] = static_cast<float>(threadIdx.x + i);
#pragma unroll 64
  for (int link = 0; link < links; ++link) {
    for (float& value : values) value = value * factor + term;
  }
  float sum = 0;
  for (const float value : values) sum += value;
  if (sum < 0) *sink = sum;  // never; it keeps the arithmetic alive
}

}  // namespace

void measure_timer_tick(unsigned* nanoseconds, cudaStream_t stream) {
  smallest_tick<<<1, 1, 0, stream>>>(nanoseconds);
  check(cudaGetLastError(), "reading the GPU's clock");
}

double multiply_and_add(float* sink, int multiprocessors, cudaStream_t stream) {
  const unsigned grid = 24 * static_cast<unsigned>(multiprocessors);
  arithmetic_chains<<<grid, threads, 0, stream>>>(sink, 0.999f, 1);
  check(cudaGetLastError(), "measuring the GPU's limits");
  return 2.0 * chains * links * threads * grid;
}

void fill(Pixel* pixels, std::size_t count, Pixel value, cudaStream_t stream) {
  unsigned word = 0;
  std::memcpy(&word, &value, sizeof word);
  fill_words<<<blocks, threads, 0, stream>>>(reinterpret_cast<unsigned*>(pixels), count, word);
  check(cudaGetLastError(), "clearing the output");
}

void hold_stream(int microseconds, cudaStream_t stream) {
  constexpr long long cycles_in_microsecond = 2000;
  spin<<<1, 1, 0, stream>>>(microseconds * cycles_in_microsecond);
  check(cudaGetLastError(), "running a kernel");
}

void read_through(void* buffer, std::size_t bytes, cudaStream_t stream) {
  read_words<<<blocks, threads, 0, stream>>>(static_cast<uint4*>(buffer), bytes / sizeof(uint4));
  check(cudaGetLastError(), "emptying the cache");
}

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, fill_words);
}

std::vector<int> built_architectures() {
  std::vector<int> architectures{__CUDA_ARCH_LIST__};
  for (int& architecture : architectures) architecture /= 10;
  return architectures;
}

}  // namespace warpglass::gpu
