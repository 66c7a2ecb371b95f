#include "core/analysis/checks/bounds_checker.hpp"

#include "core/base/page_buffer.hpp"

namespace warpglass {

BoundsChecker::BoundsChecker(FlawLog& log, const Plan* plan) : log_(&log) {
  if (plan == nullptr || !plan->operation->exercise || plan->outputs.types().size() == 1) return;
  for (const BufferType& type : plan->outputs.types())
    outputs_.push_back({{Space::output, type.name, type.bytes()}, static_cast<std::int64_t>(type.offset)});
}

void BoundsChecker::note(const WarpState& warp, const Instruction& by, Use use, const Region& region,
                         std::int64_t offset, LaneMask lanes) {
  Tally& tally = log_->note(
      {offset < 0 ? Flaw::before_start : Flaw::past_end, warp.line_of(by), &region, use}, warp, lanes);
  log_->mark(tally, region.space, offset);
  tally.overshoot = std::max(tally.overshoot, offset - static_cast<std::int64_t>(region.bytes));
  log_->suspect(tally, warp, lanes);
}

void BoundsChecker::check_each_output(const WarpState& warp, const Instruction& by, const Access& access) {
  for_lanes(access.lanes, [&](unsigned lane) {
    // The free room after an output is as long as the output.
    const Output& own = *std::find_if(outputs_.begin(), outputs_.end() - 1, [&](const Output& each) {
      return std::cmp_less_equal(access.offset(lane) - each.offset, 2 * each.region.bytes + 128);
    });
    const std::int64_t offset = access.offset(lane) - own.offset;
    if (offset < 0 || std::cmp_greater(offset + access.bytes, own.region.bytes))
      note(warp, by, access.use, own.region, offset, 1U << lane);
  });
}

void BoundsChecker::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (!outputs_.empty() && access.region->space == Space::output) {
    check_each_output(warp, by, access);
  } else if (access.outside) {
    note(warp, by, access.use, *access.region, access.offset(first_lane(access.lanes)), access.lanes);
  }
}

void BoundsChecker::fault(const WarpState& warp, const Instruction& by, const Fault& fault) {
  Flaw flaw = fault.kind == Fault::Kind::misaligned ? Flaw::misaligned : Flaw::read_only;
  if (fault.kind == Fault::Kind::no_such_memory)
    flaw = is_mapped(fault.address) ? Flaw::host_memory : Flaw::wild_address;
  log_->note({flaw, warp.line_of(by), fault.region, fault.use}, warp, 1U << fault.lane);
  throw FlawLog::Ended{};
}

}  // namespace warpglass
