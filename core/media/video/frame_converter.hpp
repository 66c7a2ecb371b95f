#pragma once

#include <optional>

#include "core/media/colours.hpp"
#include "core/media/video/ffmpeg.hpp"

namespace warpglass::video {

inline ColourSpace space_of(const AVFrame& frame) { return {frame.color_primaries, frame.color_trc}; }

// From a decoded frame to sRGB pixels, by the frame's own matrix, range, primaries and transfer.
class FrameConverter {
 public:
  // `is_still` tone-maps to the frame's own peak, which in a video would flicker.
  Canvas convert(const AVFrame& frame, Size size, ColourChoice choice, bool is_still = false);

 private:
  void scale(const AVFrame& frame, Size size, AVPixelFormat format, std::size_t pixel_bytes, void* to);

  Owned<SwsContext> scaler_;
  std::array<int, 8> scaler_is_for_{};
  std::optional<ColourConverter> colours_;
  ColourSpace colours_are_for_;
  std::vector<std::uint16_t> wide_;
  std::vector<std::uint8_t> padded_;
};

}  // namespace warpglass::video
