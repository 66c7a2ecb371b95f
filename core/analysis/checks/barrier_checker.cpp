#include "core/analysis/checks/barrier_checker.hpp"

namespace warpglass {

void BarrierChecker::begin_block(const BlockState& block) {
  blocks_[block].threads.assign(block.warps * warp_size, {});
  blocks_[block].barriers.clear();
}

void BarrierChecker::arrive(const WarpState& warp, const Instruction& barrier) {
  Block& block = blocks_[warp];
  Thread* threads = &block.threads[warp.index * warp_size];
  const int line = warp.line_of(barrier);
  const unsigned turn = threads[first_lane(warp.active)].barriers;
  if (turn == block.barriers.size()) block.barriers.emplace_back(&barrier, line);
  if (const auto [first, first_line] = block.barriers[turn]; first != &barrier) {
    // The earlier one is the one in the branch.
    const auto [early, late] = std::minmax(first_line, line);
    log_->suspect(log_->note({Flaw::different_barriers, early, nullptr, Use::read, late}, warp, warp.active),
                  warp, warp.active);
    found_different_ = true;
  }
  for_lanes(warp.active, [&](unsigned lane) { threads[lane] = {turn + 1, line}; });
}

void BarrierChecker::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (!log_->is_output(access.region->space) || access.use == Use::read) return;
  Thread* threads = &blocks_[warp].threads[warp.index * warp_size];
  const int line = warp.line_of(by);
  for_lanes(access.lanes, [&](unsigned lane) { threads[lane].write_line = line; });
}

// Returning before a barrier is allowed. Going round it, and on to write the output, is not.
void BarrierChecker::end_block(const BlockState& block) {
  const auto& [threads, barriers] = blocks_[block];
  for (unsigned number = 0; number < threads.size() && !barriers.empty() && !found_different_; ++number) {
    const Thread& thread = threads[number];
    if (thread.barriers >= barriers.size()) continue;
    const int missed = barriers[thread.barriers].second;
    if (missed > thread.barrier_line && thread.write_line > missed)
      log_->note({Flaw::skipped_barrier, missed}, block, number / warp_size, 1U << number % warp_size);
  }
}

}  // namespace warpglass
