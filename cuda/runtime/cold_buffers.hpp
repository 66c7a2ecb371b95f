#pragma once

#include <vector>

#include "cuda/runtime/resources.hpp"

namespace warpglass::gpu {

struct BufferPair {
  const void* in;
  void* out;
};

// Copies of the input with outputs of their own, handed out in turn, so that no launch finds its
// picture in the L2 cache.
class ColdBuffers {
 public:
  ColdBuffers(const DeviceBuffer& input, std::size_t output_bytes, cudaStream_t stream);

  BufferPair next();

 private:
  cudaStream_t stream_;
  std::vector<DeviceBuffer> inputs_;
  std::vector<DeviceBuffer> outputs_;
  DeviceBuffer eviction_;  // only when all the pairs together could stay in the cache
  std::size_t turn_ = 0;
};

}  // namespace warpglass::gpu
