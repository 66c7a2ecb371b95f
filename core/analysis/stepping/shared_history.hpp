#pragma once

#include "core/model/step_record.hpp"

namespace warpglass {

// A block's shared memory over time, in rounds. A round ends at a barrier, and where a warp goes on from what
// it has just written. So each level of a tree, and each sweep of a scan, is one round.
class SharedHistory {
 public:
  static constexpr std::uint32_t unwritten = ~0U;

  struct Round {
    std::size_t number = 0;
    std::span<const SharedWrite> writes;
    // For each byte after the round: the write that it is from.
    std::vector<std::uint32_t> writers;
  };

  explicit SharedHistory(const StepRecord& record);

  [[nodiscard]] std::size_t round_count() const { return starts_.size(); }
  // The last `count` rounds up to that step. The newest may be unfinished, and has no writes before the
  // first.
  [[nodiscard]] std::vector<Round> rounds_until(std::size_t step, std::size_t count) const;
  // Nothing unless all of its bytes are written.
  [[nodiscard]] std::optional<std::uint64_t> bits_at(const Round& round, std::size_t place,
                                                     std::size_t bytes) const;

 private:
  const StepRecord* record_;
  std::size_t bytes_ = 0;
  std::vector<std::uint32_t> starts_;  // each round's first write
};

}  // namespace warpglass
