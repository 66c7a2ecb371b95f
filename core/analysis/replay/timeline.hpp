#pragma once

#include "core/analysis/replay/replay.hpp"

namespace warpglass {

// The part of a timeline that is on show. Rows are SMs.
struct TimelineRange {
  double from_ns = 0;
  double to_ns = 1;
  double first_row = 0;
  double last_row = 1;

  static TimelineRange whole(const Replay& replay) {
    return {0, replay.span_ns(), 0, static_cast<double>(replay.trace().schedule.multiprocessors)};
  }
  bool operator==(const TimelineRange&) const = default;
};

// Every block as a bar in its SM's row. Bars too small to see are merged: a pixel is as bright as it is
// covered.
Canvas paint_timeline(const Replay& replay, const TimelineRange& range, Size size, Pixel background);

}  // namespace warpglass
