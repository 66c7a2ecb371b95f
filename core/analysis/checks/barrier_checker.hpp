#pragma once

#include "core/analysis/checks/flaw_log.hpp"

namespace warpglass {

// Finds threads that wait at another barrier than the rest of their block, or go round one.
class BarrierChecker final : public Observer {
 public:
  explicit BarrierChecker(FlawLog& log) : log_(&log) {}

 private:
  struct Thread {
    unsigned barriers = 0;
    int barrier_line = 0;
    int write_line = 0;  // of its last write to the output since then
  };

  struct Block {
    std::vector<Thread> threads;
    std::vector<std::pair<const Instruction*, int>>
        barriers;  // the first that any thread came to, for each turn
  };

  void begin_block(const BlockState& block) override;
  void end_block(const BlockState& block) override;
  void arrive(const WarpState& warp, const Instruction& barrier) override;
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;

  FlawLog* log_;
  PerBlock<Block> blocks_;
  bool found_different_ = false;
};

}  // namespace warpglass
