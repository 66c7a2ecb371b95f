#include "core/analysis/accesses/warp_log.hpp"

#include <algorithm>

#include "core/analysis/requests.hpp"

namespace warpglass {
namespace {

// Constant memory, parameters and a thread's own arrays have paths of their own.
bool is_counted(const Access& access, const Instruction& by) {
  return access.region->space <= Space::shared && by.effect != Effect::print && !by.repeats_load;
}

void put_offsets(const Access& access, std::array<std::int64_t, warp_size>& offsets) {
  for_lanes(access.lanes, [&](unsigned lane) { offsets[lane] = access.offset(lane); });
}

std::string buffer_name(const Region& region) {
  if (!region.name.empty()) return region.name;
  return region.space == Space::shared ? "dynamic shared memory" : "scratch";
}

}  // namespace

Cost CostCounter::record(OpenLaunch& open, std::size_t block) {
  cost_ = {.blocks = 1};
  issued_ = {};
  open.run_block(block, *this);
  for (const double issued : issued_) cost_.warp_instructions += issued;
  cost_.longest_warp = std::ranges::max(issued_);
  return cost_;
}

void CostCounter::instruction(const WarpState& warp, const Instruction& instruction) {
  const int lanes = warp.active == all_lanes ? int{warp_size} : std::popcount(warp.active);
  cost_.arithmetic += lanes * instruction.arithmetic;
  if (!instruction.starts_instruction) return;
  ++issued_[warp.index];
  cost_.lane_instructions += lanes;
}

void CostCounter::access(const WarpState& /*warp*/, const Instruction& by, const Access& access) {
  if (!is_counted(access, by)) return;
  const int lanes = std::popcount(access.lanes);
  accesses_ += lanes;
  Request request{.use = access.use, .bytes = static_cast<int>(access.bytes)};
  request.offsets.fill(Request::idle);
  put_offsets(access, request.offsets);
  if (access.region->space == Space::shared) {
    const BankUse banks = bank_use(request);
    ++cost_.shared_requests;
    cost_.shared_turns += banks.ways;
    cost_.bank_conflicts += banks.conflicts;
    return;
  }
  const std::vector<Sector> sectors = sectors_of(request);
  ++cost_.requests;
  (access.use == Use::read ? cost_.load_sectors : cost_.store_sectors) += static_cast<double>(sectors.size());
  cost_.bytes_used += bytes_used(sectors);
  if (access.use == Use::read) cost_.bytes_read += lanes * request.bytes;
  if (access.use == Use::atomic) cost_.atomics += lanes;
}

Request WarpLog::Stream::request(std::size_t time) const {
  Request one = form;
  one.offsets = kept[time];
  return one;
}

void WarpLog::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (warp.index != warp_ || !is_counted(access, by)) return;
  const Region& region = *access.region;
  Stream*& stream = by_instruction_[{&by, &region}];
  if (stream == nullptr) {
    stream = &streams.emplace_back(Stream{{warp.line_of(by),
                                           region.space,
                                           buffer_name(region),
                                           access.use,
                                           static_cast<int>(access.bytes),
                                           {},
                                           0},
                                          region.id});
  }
  // Lanes that miss the region come one by one, and belong to the same request.
  if (std::exchange(stream->last_visit, visits_) != visits_ && ++stream->form.repeats <= requests_kept_)
    stream->kept.emplace_back().fill(Request::idle);
  if (stream->form.repeats <= requests_kept_) put_offsets(access, stream->kept.back());
}

}  // namespace warpglass
