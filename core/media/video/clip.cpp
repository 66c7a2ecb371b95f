#include "core/media/video/clip.hpp"

#include <cmath>

namespace warpglass {

FrameTime FrameSource::seek(double seconds, const std::stop_token& stop) {
  // Below the finest unit of time that videos have, and above the rounding of a sum.
  constexpr double slack = 1e-7;
  rewind_to(seconds);
  std::optional<FrameTime> found;
  while (!found || found->end() <= seconds + slack) {
    throw_if_cancelled(stop);
    const auto next = advance();
    if (!next) break;
    found = next;
  }
  if (!found) fail(Cause::bad_file, "none of its frames can be decoded.");
  return *found;
}

std::string clock_text(double seconds) {
  const long hundredths = std::lround(seconds * 100);
  return fmt::format("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100);
}

}  // namespace warpglass
