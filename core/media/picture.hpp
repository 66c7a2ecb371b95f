#pragma once

#include <optional>
#include <string>

#include "core/media/patterns.hpp"
#include "core/media/video/clip.hpp"
#include "core/model/image.hpp"

namespace warpglass {

// The picture being worked on, and what it was made from.
struct Picture {
  std::string path{};  // empty for the built-in sample
  Image original{};    // as in the file; empty for the sample, which is rendered at every size
  Image image{};
  Pattern pattern = Pattern::sample;  // when there is no path
  std::string title{};                // for one that came in a lab, whose file `path` is
  std::string recording{};            // the built-in lab that it came in
  ColourChoice choice{};
  ColourFacts colours{};
  // Where the picture is one frame of many.
  std::shared_ptr<const Clip> clip{};
  FrameTime time{};

  [[nodiscard]] bool is_camera() const { return clip && clip->camera; }
  [[nodiscard]] bool is_sample() const { return path.empty() && !is_camera(); }
  // Empty, or what the user should know of its colours.
  [[nodiscard]] std::string colour_warning() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Size natural_size() const;
};

// An empty path opens the sample. Without a size, the picture keeps its own.
Picture open_picture(const std::string& path, std::optional<Size> size, const Progress& progress = {},
                     ColourChoice choice = {});
// The camera is on only for this one frame.
Picture camera_picture(int number, std::optional<Size> size);
Picture open_picture(Pattern pattern, std::optional<Size> size, const Progress& progress = {});
// Always from the original, so that resizing twice loses nothing.
Picture resized(Picture picture, Size size, const Progress& progress = {});

}  // namespace warpglass
