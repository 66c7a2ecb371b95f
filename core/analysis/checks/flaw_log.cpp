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
