#include "core/analysis/checks/bounds_checker.hpp"

#include "core/base/page_buffer.hpp"

namespace warpglass {

void BoundsChecker::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (!access.outside) return;
  const std::int64_t offset = access.offset(first_lane(access.lanes));
  Tally& tally = log_->note(
      {offset < 0 ? Flaw::before_start : Flaw::past_end, warp.line_of(by), access.region, access.use}, warp,
      access.lanes);
  log_->mark(tally, access.region->space, offset);
  tally.overshoot = std::max(tally.overshoot, offset - static_cast<std::int64_t>(access.region->bytes));
  log_->suspect(tally, warp, access.lanes);
}

void BoundsChecker::fault(const WarpState& warp, const Instruction& by, const Fault& fault) {
  Flaw flaw = fault.kind == Fault::Kind::misaligned ? Flaw::misaligned : Flaw::read_only;
  if (fault.kind == Fault::Kind::no_such_memory)
    flaw = is_mapped(fault.address) ? Flaw::host_memory : Flaw::wild_address;
  log_->note({flaw, warp.line_of(by), fault.region, fault.use}, warp, 1U << fault.lane);
  throw FlawLog::Ended{};
}

}  // namespace warpglass
