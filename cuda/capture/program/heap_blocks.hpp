#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/base/page_buffer.hpp"

namespace warpglass::capture {

// What a program has asked of malloc() and new. Any thread may call it.
class HeapBlocks {
 public:
  // With no bytes, the block has gone.
  void note(void* start, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    auto* const first = static_cast<char*>(start);
    // A library may have freed some without our knowing.
    blocks_.erase(blocks_.lower_bound(first), blocks_.lower_bound(first + bytes + 1));
    if (bytes != 0) blocks_[first] = bytes;
  }

  // From the pointer to the end of its block; nothing if it lies in none.
  std::optional<std::size_t> room_at(void* pointer) {
    const std::scoped_lock lock(mutex_);
    const auto after = blocks_.upper_bound(static_cast<char*>(pointer));
    if (after == blocks_.begin()) return std::nullopt;
    const auto& [start, bytes] = *std::prev(after);
    const auto offset = static_cast<std::size_t>(static_cast<char*>(pointer) - start);
    const bool is_current = offset < bytes && heap_block_bytes(start) - bytes < 2 * PageBuffer::page_bytes;
    return is_current ? std::optional(bytes - offset) : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::map<char*, std::size_t> blocks_;
};

}  // namespace warpglass::capture
