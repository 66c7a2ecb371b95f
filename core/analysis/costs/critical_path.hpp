#pragma once

#include <algorithm>
#include "core/model/observer.hpp"

namespace warpglass {

// How long a block would take with an SM to itself: the longest chain of instructions that wait for each
// other. Between two branches, anything may start once its sources are ready, as the assembler reorders it.
class CriticalPath {
 public:
  // If every load that misses L1 is answered by L2, and if by memory.
  struct Cycles {
    float from_l2 = 0;
    float from_memory = 0;

    Cycles operator+(Cycles other) const {
      return {from_l2 + other.from_l2, from_memory + other.from_memory};
    }
    Cycles operator+(float cycles) const { return *this + Cycles{cycles, cycles}; }
    void reach(Cycles other) {
      *this = {std::max(from_l2, other.from_l2), std::max(from_memory, other.from_memory)};
    }
  };

  void begin(const BlockState& block);
  void issue(const WarpState& warp, const Instruction& instruction);
  // Of the instruction that was issued last.
  void access(const WarpState& warp, const Instruction& by, Space space, int turns, bool misses_l1);
  void synchronise();
  [[nodiscard]] Cycles length() const;

 private:
  struct Warp {
    Cycles floor;   // after the last branch
    Cycles issued;  // of the last instruction, had none waited
    Cycles latest;  // the latest start of any
    // A load cannot move above a store that may be to the same place.
    std::array<Cycles, 2> stored;
  };

  std::vector<Warp> warps_;
  std::vector<Cycles> ready_;  // by warp and slot
  std::size_t slots_ = 0;
  Cycles start_;
};

}  // namespace warpglass
