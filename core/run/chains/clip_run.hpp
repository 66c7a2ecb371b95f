// A chain over every frame of a clip, into a video file.
#pragma once

#include "core/media/video/conversion.hpp"
#include "core/run/chains/chain.hpp"

namespace warpglass {

// The verdict on a clip. The plain loop is too slow for every frame, so it checks some.
struct SampledVerdict {
  std::size_t checked = 0;
  // The stage of the first frame that was wrong, or else the last stage of the latest frame.
  std::optional<Result> result{};
  double seconds = 0;  // where that frame is

  [[nodiscard]] bool correct() const { return !result || result->correct(); }
  void add(const ChainRun& judged, double frame_seconds);
  [[nodiscard]] std::string text(std::size_t frames) const;
};

struct ClipRun {
  Conversion conversion;
  SampledVerdict verdict;
  double took_us = 0;
};

// Pixels that no kernel wrote are saved as black, and transparent ones are laid over white.
ClipRun run_clip(const Services& services, const Chain& chain, const Clip& clip, Size size,
                 const std::string& path, const Progress& progress,
                 const std::function<bool()>& is_enough = {});

}  // namespace warpglass
