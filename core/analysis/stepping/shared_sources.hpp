#pragma once

#include <unordered_map>

#include "core/model/step_record.hpp"

namespace warpglass {

// Follows values through one warp's registers, to tell which loads from shared memory each was computed from.
class SharedSources {
 public:
  // Before the instruction runs.
  void compute(const WarpState& warp, const Instruction& instruction);
  void load(const WarpState& warp, const Instruction& by, const Access& access, LaneValues offsets);
  // `word` counts within the operand.
  void add_to(SharedWrite& write, const StepRecord& record, const WarpState& warp, Operand value,
              unsigned word) const;

 private:
  struct Load {
    LaneValues offsets;
    LaneMask packed_lanes;
    LaneMask lanes;  // whose value still depends on it
    std::uint32_t place;
    std::uint32_t serial;
  };

  std::unordered_map<unsigned, std::vector<Load>> by_slot_;
  std::vector<Load> gathered_;
  std::uint32_t loads_ = 0;
};

}  // namespace warpglass
