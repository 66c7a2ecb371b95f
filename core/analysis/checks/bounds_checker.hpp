#pragma once

#include "core/analysis/checks/flaw_log.hpp"

namespace warpglass {

// Finds accesses outside a buffer or an array, and those that end a launch.
class BoundsChecker final : public Observer {
 public:
  explicit BoundsChecker(FlawLog& log) : log_(&log) {}

 private:
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
  void stray(const Stray& stray) override { log_->note(stray); }
  void fault(const WarpState& warp, const Instruction& by, const Fault& fault) override;

  FlawLog* log_;
};

}  // namespace warpglass
