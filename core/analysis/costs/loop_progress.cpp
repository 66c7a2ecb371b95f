#include "core/analysis/costs/loop_progress.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {

void LoopProgress::compare(const WarpState& warp, const Instruction& comparison) {
  const auto side = [&](std::size_t source) {
    const Operand operand = comparison.sources[source];
    const std::uint64_t bits = warp.value(operand, first_lane(warp.active));
    return static_cast<double>(operand.bytes > 4 ? static_cast<std::int64_t>(bits)
                                                 : static_cast<std::int32_t>(bits));
  };
  if (comparison.sources[1].bytes == 0) return;
  const double gap = side(1) - side(0);
  const auto [known, fresh] = gaps_[warp.index].try_emplace(&comparison, Gap{gap, gap});
  if (fresh) return;
  Gap& kept = known->second;
  kept.closes = kept.closes && std::abs(gap) < std::abs(kept.latest) && gap * kept.first > 0;
  kept.latest = gap;
  ++kept.times;
}

std::optional<double> LoopProgress::share_done(unsigned warp) const {
  std::optional<double> share;
  for (const auto& [comparison, gap] : gaps_[warp]) {
    if (!gap.closes || gap.times < 8) continue;
    const double step = (gap.first - gap.latest) / (gap.times - 1);
    share = std::max(share.value_or(0), gap.times / (gap.first / step + 1));
  }
  return share;
}

}  // namespace warpglass
