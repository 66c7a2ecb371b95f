#pragma once

#include <cstddef>
#include <vector>

namespace warpglass {

// Hands a repeated sequence of requests the same buffers each time.
template <class Buffer>
class ScratchPool {
 public:
  void* next(std::size_t bytes) {
    if (used_ == buffers_.size()) buffers_.emplace_back();
    Buffer& buffer = buffers_[used_++];
    if (buffer.size() != bytes) {
      buffer = Buffer();  // first, so that the old and the new never have to fit together
      buffer = Buffer(bytes);
    }
    return buffer.data();
  }

  // Ends a run: frees what it did not ask for, and starts the sequence again.
  void rewind() {
    buffers_.resize(used_);
    used_ = 0;
  }

 private:
  std::vector<Buffer> buffers_;
  std::size_t used_ = 0;
};

}  // namespace warpglass
