#include "core/analysis/checks/flaw_log.hpp"

#include <algorithm>

namespace warpglass {

Tally& FlawLog::note(const Sighting& sighting, const BlockState& block, unsigned warp, LaneMask lanes) {
  static const Region no_region;
  const Region& region = sighting.region != nullptr ? *sighting.region : no_region;
  auto tally = std::ranges::find_if(tallies, [&](const Tally& each) {
    return each.flaw == sighting.flaw && each.line == sighting.line && each.use == sighting.use &&
           each.region.space == region.space && each.region.id == region.id &&
           each.region.name == region.name;
  });
  if (tally == tallies.end()) {
    tally = tallies.insert(tally, {sighting.flaw, sighting.line, region, sighting.use, sighting.other_line,
                                   index_in(launch.grid, block.number),
                                   index_in(launch.block, warp * warp_size + first_lane(lanes)), launch});
  }
  if (tally->last_block.size() < block.warps * warp_size) tally->last_block.resize(block.warps * warp_size);
  const std::uint32_t serial = suspects_[block].serial;
  for_lanes(lanes, [&](unsigned lane) {
    tally->threads += std::exchange(tally->last_block[warp * warp_size + lane], serial) != serial;
  });
  return *tally;
}

void FlawLog::note(const Stray& stray) {
  const Flaw flaw = stray.offset < 0 ? Flaw::before_start : Flaw::past_end;
  // A watched block tells it better.
  if (std::ranges::any_of(tallies, [&](const Tally& each) {
        return each.flaw == flaw && each.region.space == stray.region.space &&
               each.region.id == stray.region.id;
      }))
    return;
  tallies.push_back({flaw, stray.line, stray.region, stray.use, 0, index_in(launch.grid, stray.block),
                     index_in(launch.block, stray.thread), launch, 1});
  tallies.back().overshoot = stray.offset - static_cast<std::int64_t>(stray.region.bytes);
  mark(tallies.back(), stray.region.space, stray.offset);
}

// One account of a mistake is enough. A race is met from both sides, some bytes of two different values may
// be equal, and a read that comes before its write finds nothing set.
bool FlawLog::is_told_by_another(const Tally& tally) const {
  return std::ranges::any_of(tallies, [&](const Tally& other) {
    if (tally.flaw == Flaw::unset && tally.region.space == Space::local && tally.region.name.empty())
      return other.flaw == Flaw::unset && other.line == tally.line && !other.region.name.empty();
    // The compiler's warning does not say what kind of array it is about.
    if (tally.flaw == Flaw::past_end && !tally.hint.empty())
      return other.hint.empty() && other.flaw <= Flaw::before_start && other.line == tally.line &&
             other.region.name == tally.region.name;
    if (other.region.space != tally.region.space || other.region.name != tally.region.name) return false;
    if (tally.flaw == Flaw::repeated_write)
      return (other.flaw == Flaw::write_against_write || other.flaw == Flaw::read_against_write) &&
             other.line == tally.line;
    if (other.flaw != Flaw::read_against_write) return false;
    if (tally.flaw == Flaw::unset)
      return (other.use == Use::read ? other.line : other.other_line) == tally.line;
    return tally.flaw == other.flaw && tally.use == Use::write && other.use == Use::read &&
           other.line == tally.other_line;
  });
}

void FlawLog::mark(Tally& tally, Space space, std::int64_t offset) const {
  constexpr std::size_t most_pixels = 1U << 20U;
  const bool output = space == Space::output;
  if ((!output && space != Space::input) || tally.pixels.size() >= most_pixels) return;
  const std::int64_t width = (output ? plan_->output_size : plan_->size).width;
  const std::int64_t pixel = offset / static_cast<std::int64_t>(output ? plan_->variant->output_pixel_bytes
                                                                       : plan_->variant->input_pixel_bytes);
  const std::int64_t x = (pixel % width + width) % width;
  tally.pixels.push_back({static_cast<int>(x), static_cast<int>((pixel - x) / width)});
}

void FlawLog::suspect(Tally& tally, const WarpState& warp, LaneMask lanes) {
  Suspects& suspects = suspects_[warp];
  suspects.lanes[warp.index] |= lanes;
  for_lanes(lanes, [&](unsigned lane) { suspects.of_thread[warp.index * warp_size + lane] = &tally; });
}

void FlawLog::begin_block(const BlockState& block) {
  Suspects& suspects = suspects_[block];
  suspects.serial = ++blocks_watched_;
  std::fill_n(suspects.lanes.begin(), block.warps, 0);
  suspects.of_thread.resize(block.warps * warp_size);
}

void FlawLog::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (access.region->space != Space::output || access.use == Use::read || access.outside) return;
  if (write_line == 0) write_line = warp.line_of(by);
  const Suspects& suspects = suspects_[warp];
  for_lanes(access.lanes & suspects.lanes[warp.index], [&](unsigned lane) {
    // A debug build writes a pixel byte by byte.
    if (access.offset(lane) % static_cast<std::int64_t>(plan_->variant->output_pixel_bytes) == 0)
      mark(*suspects.of_thread[warp.index * warp_size + lane], Space::output, access.offset(lane));
  });
}

}  // namespace warpglass
