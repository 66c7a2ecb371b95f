#include "core/model/step_record.hpp"

#include <utility>

namespace warpglass {

LaneValues StepRecord::pack(const std::array<std::uint64_t, warp_size>& values, LaneMask lanes) {
  const unsigned first = first_lane(lanes);
  const LaneMask others = lanes & (lanes - 1);
  const std::int64_t slope = others == 0
                                 ? 0
                                 : static_cast<std::int64_t>(values[first_lane(others)] - values[first]) /
                                       static_cast<std::int64_t>(first_lane(others) - first);
  const LaneValues line{values[first] - static_cast<std::uint64_t>(slope) * first,
                        static_cast<std::int32_t>(slope)};
  bool fits = true;
  bool wide = false;
  for_lanes(lanes, [&](unsigned lane) {
    fits = fits && value(line, lanes, lane) == values[lane];
    wide = wide || values[lane] >> 32U != values[first] >> 32U;
  });
  if (fits) return line;
  const LaneValues listed{wide ? 0 : values[first] >> 32U << 32U, wide ? 2 : 1,
                          static_cast<std::uint32_t>(words.size())};
  for_lanes(lanes, [&](unsigned lane) {
    words.push_back(static_cast<std::uint32_t>(values[lane]));
    if (wide) words.push_back(static_cast<std::uint32_t>(values[lane] >> 32U));
  });
  return listed;
}

std::uint64_t StepRecord::value(LaneValues values, LaneMask lanes, unsigned lane) const {
  if (values.first_word == LaneValues::in_a_line)
    return values.base + static_cast<std::uint64_t>(std::int64_t{values.stride} * lane);
  const std::size_t at = values.first_word + values.stride * std::popcount(lanes & ((1U << lane) - 1));
  return values.base | words.at(at) | (values.stride == 2 ? std::uint64_t{words.at(at + 1)} << 32U : 0);
}

std::size_t StepRecord::bytes() const {
  const auto of = [](const auto& list) { return list.size() * sizeof list[0]; };
  // Tracks and scopes take much more in a message than here.
  return of(steps) + of(barriers) + 16 * (of(tracks) + of(scopes)) + of(writes) + of(accesses) +
         of(shared_writes) + of(words);
}

}  // namespace warpglass
