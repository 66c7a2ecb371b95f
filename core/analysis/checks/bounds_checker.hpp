#pragma once

#include "core/analysis/checks/flaw_log.hpp"

namespace warpglass {

// Finds accesses outside a buffer or an array, and those that end a launch.
class BoundsChecker final : public Observer {
 public:
  BoundsChecker(FlawLog& log, const Plan* plan);

 private:
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
  void stray(const Stray& stray) override { log_->note(stray); }
  void fault(const WarpState& warp, const Instruction& by, const Fault& fault) override;
  void note(const WarpState& warp, const Instruction& by, Use use, const Region& region, std::int64_t offset,
            LaneMask lanes);
  void check_each_output(const WarpState& warp, const Instruction& by, const Access& access);

  struct Output {
    Region region;
    std::int64_t offset;
  };

  FlawLog* log_;
  // An exercise's, if it has several. To the interpreter they are one region.
  std::vector<Output> outputs_;
};

}  // namespace warpglass
