#pragma once

#include <optional>

#include "cuda/ptx/warp.hpp"

namespace warpglass::ptx {

// Of the barrier at which the warp's active lanes wait.
unsigned barrier_number(const Warp& warp, const Op& op);
// Nothing if it is for the whole block.
std::optional<unsigned> warps_expected(const Warp& warp, const Op& op);

// What __syncthreads_count(), _and() and _or() return.
class BarrierVotes {
 public:
  void add(const Warp& warp, const Op& op);
  void hand_out(const Warp& warp, const Op& op) const;

 private:
  unsigned threads_ = 0;
  unsigned in_favour_ = 0;
};

}  // namespace warpglass::ptx
