#pragma once

#include "core/analysis/checks/flaw_log.hpp"
#include "core/model/workspace.hpp"

namespace warpglass {

// Finds what one instruction shows by itself: doubles, a division by zero, and a line that the compiler has
// found fault with.
class InstructionChecker final : public Observer {
 public:
  InstructionChecker(FlawLog& log, std::span<const SourceFlaw> source_flaws);

 private:
  void instruction(const WarpState& warp, const Instruction& instruction) override;

  FlawLog* log_;
  std::span<const SourceFlaw> source_flaws_;
};

}  // namespace warpglass
