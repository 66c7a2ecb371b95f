#include <cstring>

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

}  // namespace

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

}  // namespace warpglass::gpu
