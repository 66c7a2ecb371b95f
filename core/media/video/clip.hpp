// Whatever has frames: a video, an animated picture, a camera, or the built-in moving scene.
#pragma once

#include <functional>
#include <optional>

#include "core/base/progress.hpp"
#include "core/media/colours.hpp"

namespace warpglass {

// In seconds from the first frame.
struct FrameTime {
  double start = 0;
  double length = 0;

  [[nodiscard]] double end() const { return start + length; }
};

// Calls block, and come from one thread at a time.
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  virtual ~FrameSource() = default;

  // To the next frame. At the end it gives nothing, and stays on the last one.
  virtual std::optional<FrameTime> advance() = 0;
  // Of the current frame, upright. It is separate from advance(), so that a dropped frame costs less.
  virtual Image picture(Size size) = 0;
  // To the frame that is on show at that time, or the last one.
  FrameTime seek(double seconds, const std::stop_token& stop = {});

  // Empty, or a sentence on where frames were missing or damaged.
  [[nodiscard]] virtual std::string damage() const { return ""; }

 protected:
  // So that advance() gives a frame that starts at that time or before.
  virtual void rewind_to(double seconds) = 0;
};

struct Clip {
  std::function<std::unique_ptr<FrameSource>()> open;
  Size size{};
  double seconds = 0;  // zero where it is not known
  double rate = 0;     // frames per second, on average
  std::string path{};  // of a file that FFmpeg reads
  std::optional<int> camera{};
  ColourChoice choice{};
  ColourFacts colours{};
};

// A failure gives the cause alone.
Clip open_video(const std::string& path, ColourChoice choice);
Clip open_animated_webp(const std::string& path, ColourChoice choice);
Clip moving_scene(Size size, const Progress& progress);

struct CameraName {
  int number;
  std::string name;
};

// It opens none of them.
std::vector<CameraName> cameras();
// The camera is on only while a source of it exists.
Clip open_camera(int number);

std::string clock_text(double seconds);  // 1:02.50

}  // namespace warpglass
