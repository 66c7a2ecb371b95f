#pragma once

#include <unordered_map>

#include "core/analysis/checks/flaw_log.hpp"

namespace warpglass {

// Knows which earlier accesses of a launch come before a thread's next one for certain. Barriers order a
// block and warp operations their lanes. A fence and then an atomic or volatile write release what came
// before them, to any thread that reads that place in the same way.
//
// One clock stands in for vector clocks. So it takes any release that a thread has seen for all earlier ones
// too: it may miss a race between the holders of two different locks, and reports none that is not there.
class HappensBefore {
 public:
  using Time = std::uint32_t;

  struct Moment {
    std::uint32_t block = 0;  // counted as they start
    Time time = 0;
    std::uint8_t warp = 0;
    std::uint32_t block_number = 0;
  };

  void begin_block(const BlockState& block);
  void block_synchronised(const BlockState& block);
  void lanes_synchronised(const WarpState& warp, LaneMask lanes);
  void fence(const WarpState& warp);
  // Returns whether a fence has gone before, without which it releases nothing.
  bool release(const WarpState& warp, unsigned lane, const void* place);
  void acquire(const WarpState& warp, unsigned lane, const void* place);

  [[nodiscard]] Moment now(const WarpState& warp) {
    return {blocks_[warp].serial, clock_, static_cast<std::uint8_t>(warp.index),
            static_cast<std::uint32_t>(warp.block->number)};
  }
  // When the warp last took part in anything that orders accesses.
  [[nodiscard]] Time last_change(const WarpState& warp) {
    return std::max(blocks_[warp].barrier, blocks_[warp].warps[warp.index].changed);
  }
  // Whether all lanes of the warp that made the earlier access come before all lanes of this one.
  [[nodiscard]] bool whole_warp_before(Moment earlier, const WarpState& warp) {
    const Block& block = blocks_[warp];
    return earlier.block == block.serial &&
           (earlier.time < block.barrier ||
            (earlier.warp == warp.index && earlier.time < block.warps[warp.index].all_met));
  }
  [[nodiscard]] bool whole_block_before(Moment earlier, const WarpState& warp) {
    return earlier.block == blocks_[warp].serial && earlier.time < blocks_[warp].barrier;
  }
  [[nodiscard]] bool same_warp(Moment earlier, const WarpState& warp) {
    return earlier.block == blocks_[warp].serial && earlier.warp == warp.index;
  }
  [[nodiscard]] bool lanes_met_since(Moment earlier, unsigned earlier_lane, const WarpState& warp,
                                     unsigned lane);
  [[nodiscard]] bool released_to(Moment earlier, unsigned earlier_lane, const WarpState& warp, unsigned lane);
  [[nodiscard]] std::size_t bytes() const { return 48 * (released_.size() + places_.size()); }
  void forget();

 private:
  using Times = std::array<Time, warp_size>;

  struct Warp {
    Time changed = 0;
    Time all_met = 0;
    bool has_details = false;  // until then the arrays are stale, and stand for zeros
    Times met{};
    Times fenced{};
    Times acquired{};
  };

  struct Block {
    std::uint32_t serial = 0;
    Time barrier = 0;
    Time acquired = 0;
    Time first_fence = 0;
    std::vector<Warp> warps;
  };

  Warp& details(const WarpState& warp);

  PerBlock<Block> blocks_;
  Time clock_ = 1;
  std::uint32_t blocks_begun_ = 0;
  // Up to when the accesses of a thread, a warp or a block have been released.
  std::unordered_map<std::uint64_t, Time> released_;
  std::unordered_map<const void*, Time> places_;  // and when something was last released through each
};

}  // namespace warpglass
