#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>

#include "core/model/launch_analyzer.hpp"

namespace warpglass::emulator {

// A buffer with unused memory on both sides: an access that misses it is harmless, and is known for one.
class Region {
 public:
  Region(Space space, const char* name, std::size_t bytes, std::size_t margin);

  [[nodiscard]] Space space() const { return space_; }
  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return bytes_; }
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(pages_.data()) + margin_; }
  // Whether the address is in the buffer or its margins.
  [[nodiscard]] bool claims(std::uintptr_t address) const {
    return address - reinterpret_cast<std::uintptr_t>(pages_.data()) < pages_.size();
  }

 private:
  Space space_;
  const char* name_;
  std::size_t bytes_;
  std::size_t margin_;
  PageBuffer pages_;
};

// This host thread's shared memory: the dynamic part first, then each array that a kernel has declared.
std::deque<Region>& shared_regions();

}  // namespace warpglass::emulator
