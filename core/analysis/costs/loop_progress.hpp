#pragma once

#include <optional>
#include <unordered_map>

#include "core/model/observer.hpp"

namespace warpglass {

// Tells how far a warp is through a long loop, from comparisons whose two sides have only ever come closer.
class LoopProgress {
 public:
  void compare(const WarpState& warp, const Instruction& comparison);
  // From 0 to 1. Nothing if no comparison of that warp shows it.
  [[nodiscard]] std::optional<double> share_done(unsigned warp) const;

 private:
  struct Gap {
    double first;
    double latest;
    double times = 1;
    bool closes = true;
  };

  std::array<std::unordered_map<const Instruction*, Gap>, warp_size> gaps_;  // by warp
};

}  // namespace warpglass
