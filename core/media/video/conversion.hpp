#pragma once

#include "core/media/video/clip.hpp"

namespace warpglass {

struct Conversion {
  std::size_t frames = 0;
  double seconds = 0;  // of video
  int sound_tracks = 0;
  std::vector<std::string> notes{};  // on damage, and on what was left out
};

// .mp4, .mov or .mkv
bool is_video_name(const std::string& path);

// Saves what `change` makes of every frame, as H.264, with the clip's timing and sound. A failure leaves any
// old file as it was. A camera is read until it ends, or until `is_enough` says so.
Conversion convert_clip(const Clip& clip, Size size, const std::string& path,
                        const std::function<Image(const Image&, FrameTime)>& change, const Progress& progress,
                        const std::function<bool()>& is_enough = {});

}  // namespace warpglass
