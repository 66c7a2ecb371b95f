#include "cuda/runtime/cold_buffers.hpp"

#include <algorithm>

#include "cuda/runtime/device_info.hpp"
#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {

ColdBuffers::ColdBuffers(const DeviceBuffer& input, std::size_t output_bytes, cudaStream_t stream)
    : stream_(stream) {
  const std::size_t cache = l2_cache_bytes();
  const std::size_t pair_bytes = input.size() + output_bytes;
  const std::size_t pairs = std::min<std::size_t>(10 * cache / pair_bytes + 1, 8);
  for (std::size_t i = 0; i < pairs; ++i) {
    const DeviceBuffer& copy = inputs_.emplace_back(input.size());
    check(cudaMemcpyAsync(copy.data(), input.data(), input.size(), cudaMemcpyDeviceToDevice, stream),
          "copying the picture");
    outputs_.emplace_back(output_bytes);
  }
  if (pairs * pair_bytes < 4 * cache) {
    eviction_ = DeviceBuffer(4 * cache);
    check(cudaMemsetAsync(eviction_.data(), 0, eviction_.size(), stream), "emptying the cache");
  }
}

BufferPair ColdBuffers::next() {
  if (eviction_.size() != 0) read_through(eviction_.data(), eviction_.size(), stream_);
  turn_ = (turn_ + 1) % inputs_.size();
  return {inputs_[turn_].data(), outputs_[turn_].data()};
}

}  // namespace warpglass::gpu
