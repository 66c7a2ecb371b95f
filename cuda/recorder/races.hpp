#pragma once

#include <map>

#include "core/base/page_buffer.hpp"
#include "cuda/recorder/workspace.hpp"

namespace warpglass::emulator {

// Who makes an access, and after how much synchronising.
struct Visitor {
  std::uint32_t thread = 0;  // in the grid, from 1
  std::uint16_t line = 0;
  std::uint16_t barriers = 0;
  std::uint32_t warp_barriers : 29 = 0;
  std::uint32_t atomic : 1 = 0;
  std::uint32_t with_own_warp : 1 = 0;  // for a read: others made it too
  std::uint32_t with_other_warps : 1 = 0;

  bool operator==(const Visitor&) const = default;
};

// Remembers the last write and the reads of every byte in one launch, and finds accesses by two threads that
// nothing puts in order.
class RaceDetector {
 public:
  // With `trust_fences`, the kernel is taken to order its blocks' reads itself.
  RaceDetector(unsigned block_threads, bool trust_fences)
      : block_threads_(block_threads), trust_fences_(trust_fences) {}

  struct Conflict {
    Visitor earlier;
    bool earlier_wrote;
  };

  // The access must lie within its buffer.
  std::optional<Conflict> visit(const Place& place, int bytes, Use use, Visitor visitor);

 private:
  struct Shadow {
    PageBuffer writes;
    PageBuffer reads;
  };

  [[nodiscard]] std::uint32_t block_of(Visitor visitor) const {
    return (visitor.thread - 1) / block_threads_;
  }
  [[nodiscard]] bool same_warp(Visitor a, Visitor b) const;
  [[nodiscard]] bool unordered(Visitor earlier, Visitor now, bool shared) const;
  void add_reader(Visitor& slot, Visitor now, bool shared) const;

  unsigned block_threads_;
  bool trust_fences_;
  std::vector<Shadow> shadows_;  // by buffer
};

}  // namespace warpglass::emulator
