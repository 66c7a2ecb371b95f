#include "core/analysis/stepping/shared_sources.hpp"

#include <algorithm>

namespace warpglass {

void SharedSources::compute(const WarpState& warp, const Instruction& instruction) {
  constexpr std::size_t most_loads = 4;
  if (by_slot_.empty() || instruction.result.bytes == 0) return;
  // An address is no part of what is loaded through it, and a shuffle's value is another lane's.
  const bool derives = instruction.effect < Effect::shuffle;
  for (unsigned word = 0; word < instruction.result.slots(); ++word) {
    gathered_.clear();
    for (const Operand source : instruction.sources) {
      if (!derives || source.bytes == 0 || source.constant) continue;
      const auto found = by_slot_.find(warp.frame + source.slot + std::min(word, source.slots() - 1));
      if (found != by_slot_.end())
        gathered_.insert(gathered_.end(), found->second.begin(), found->second.end());
    }
    const unsigned slot = warp.frame + instruction.result.slot + word;
    if (gathered_.empty() && !by_slot_.contains(slot)) continue;
    std::vector<Load>& loads = by_slot_[slot];
    for (Load& old : loads) old.lanes &= instruction.result.first_byte == 0 ? ~warp.active : all_lanes;
    for (Load fresh : gathered_) {
      fresh.lanes &= warp.active;
      const auto same = std::ranges::find(loads, fresh.serial, &Load::serial);
      if (same == loads.end()) {
        loads.push_back(fresh);
      } else {
        same->lanes |= fresh.lanes;
      }
    }
    std::erase_if(loads, [](const Load& each) { return each.lanes == 0; });
    if (loads.size() <= most_loads) continue;
    std::ranges::sort(loads, std::greater(), &Load::serial);
    loads.resize(most_loads);
  }
}

void SharedSources::load(const WarpState& warp, const Instruction& by, const Access& access,
                         LaneValues offsets) {
  for (unsigned word = 0; word < by.result.slots(); ++word)
    by_slot_[warp.frame + by.result.slot + word].push_back(
        {offsets, access.lanes, access.lanes, static_cast<std::uint32_t>(access.place + 4 * word), ++loads_});
}

void SharedSources::add_to(SharedWrite& write, const StepRecord& record, const WarpState& warp, Operand value,
                           unsigned word) const {
  const auto found = by_slot_.find(warp.frame + value.slot + word);
  if (value.constant || found == by_slot_.end()) return;
  for (const Load& load : found->second) {
    if (!has_lane(load.lanes, write.lane)) continue;
    const auto place =
        static_cast<std::uint32_t>(load.place + record.value(load.offsets, load.packed_lanes, write.lane));
    auto* const free = std::ranges::find(write.sources, SharedWrite::no_source);
    if (free != write.sources.end() && std::ranges::count(write.sources, place) == 0) *free = place;
  }
}

}  // namespace warpglass
