#include "core/analysis/checks/ordering.hpp"

#include <algorithm>

namespace warpglass {
namespace {

// As a lane, it stands for the whole warp, and as a warp for the whole block.
constexpr unsigned everyone = warp_size;

std::uint64_t key_of(std::uint32_t block, unsigned warp, unsigned lane) {
  return std::uint64_t{block} << 16U | warp << 8U | lane;
}

}  // namespace

void HappensBefore::begin_block(const BlockState& block) {
  Block& fresh = blocks_[block];
  fresh.serial = ++blocks_begun_;
  fresh.barrier = ++clock_;
  fresh.acquired = fresh.first_fence = 0;
  fresh.warps.resize(block.warps);
  for (Warp& warp : fresh.warps) warp.has_details = false;
}

HappensBefore::Warp& HappensBefore::details(const WarpState& warp) {
  Warp& state = blocks_[warp].warps[warp.index];
  if (!state.has_details) state = {state.changed, state.all_met, true};
  return state;
}

// What any thread has acquired, all have now.
void HappensBefore::block_synchronised(const BlockState& block) {
  Block& state = blocks_[block];
  state.barrier = ++clock_;
  for (const Warp& warp : state.warps) {
    if (warp.has_details) state.acquired = std::max(state.acquired, std::ranges::max(warp.acquired));
  }
}

void HappensBefore::lanes_synchronised(const WarpState& warp, LaneMask lanes) {
  Warp& state = blocks_[warp].warps[warp.index];
  state.changed = ++clock_;
  if (lanes == all_lanes) state.all_met = clock_;
  if (lanes == all_lanes && !state.has_details) return;
  details(warp);
  Time acquired = 0;
  for_lanes(lanes, [&](unsigned lane) { acquired = std::max(acquired, state.acquired[lane]); });
  for_lanes(lanes, [&](unsigned lane) {
    std::tie(state.met[lane], state.acquired[lane]) = std::pair(clock_, acquired);
  });
}

void HappensBefore::fence(const WarpState& warp) {
  Warp& state = details(warp);
  state.changed = ++clock_;
  if (Time& first = blocks_[warp].first_fence; first == 0) first = clock_;
  for_lanes(warp.active, [&](unsigned lane) { state.fenced[lane] = clock_; });
}

// The fence may also be another thread's, before a barrier: then one thread signals for its whole block.
bool HappensBefore::release(const WarpState& warp, unsigned lane, const void* place) {
  const Block& block = blocks_[warp];
  const Warp& state = block.warps[warp.index];
  const Time own = state.has_details ? state.fenced[lane] : 0;
  if (own == 0 && (block.first_fence == 0 || block.first_fence > std::max(block.barrier, state.changed)))
    return false;
  released_[key_of(block.serial, warp.index, lane)] = own;
  released_[key_of(block.serial, warp.index, everyone)] =
      std::max(state.all_met, state.has_details ? state.met[lane] : 0);
  released_[key_of(block.serial, everyone, everyone)] = block.barrier;
  places_[place] = ++clock_;
  return true;
}

void HappensBefore::acquire(const WarpState& warp, unsigned lane, const void* place) {
  if (places_.empty()) return;
  const auto found = places_.find(place);
  if (found == places_.end()) return;
  Time& acquired = details(warp).acquired[lane];
  acquired = std::max(acquired, found->second);
}

bool HappensBefore::lanes_met_since(Moment earlier, unsigned earlier_lane, const WarpState& warp,
                                    unsigned lane) {
  const Warp& state = blocks_[warp].warps[warp.index];
  return state.has_details && earlier.time < state.met[lane] && earlier.time < state.met[earlier_lane];
}

bool HappensBefore::released_to(Moment earlier, unsigned earlier_lane, const WarpState& warp, unsigned lane) {
  const Block& block = blocks_[warp];
  const Warp& state = block.warps[warp.index];
  if (earlier.time >= std::max(block.acquired, state.has_details ? state.acquired[lane] : 0)) return false;
  return std::ranges::any_of(
      std::array{key_of(earlier.block, earlier.warp, earlier_lane),
                 key_of(earlier.block, earlier.warp, everyone), key_of(earlier.block, everyone, everyone)},
      [&](std::uint64_t key) {
        const auto found = released_.find(key);
        return found != released_.end() && earlier.time < found->second;
      });
}

void HappensBefore::forget() {
  released_.clear();
  places_.clear();
}

}  // namespace warpglass
