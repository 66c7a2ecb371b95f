#pragma once

#include "app/gui/native_window.hpp"
#include "app/window_options.hpp"
#include "core/documents/labs/lab_file.hpp"
#include "core/documents/preferences.hpp"
#include "core/lab/editor_state.hpp"
#include "core/lab/video/video_state.hpp"
#include "core/media/picture.hpp"
#include "core/run/result.hpp"

namespace warpglass::gui {

struct Frame;
struct Landmarks;

// Sees every frame after it is drawn.
class FrameObserver {
 public:
  FrameObserver() = default;
  FrameObserver(const FrameObserver&) = delete;
  FrameObserver& operator=(const FrameObserver&) = delete;
  virtual ~FrameObserver() = default;
  virtual void frame_drawn(const Frame& frame, const Landmarks& landmarks) = 0;
};

// How the window stood when it closed. The counts are of the frames that --frames asked for.
struct WindowReport {
  TimedResult result;
  int frames = 0;
  int live_frames = 0;       // those that showed a launch of their own
  std::size_t cpu_runs = 0;  // CPU baseline measurements that ended meanwhile
  Samples frame_ms;
  std::string present;
  std::string present_reason;
  VideoState video;

  bool restart = false;
  Size window_size;
  Picture picture;
};

struct WindowStart {
  Picture picture;
  RunRequest job;
  std::optional<LabFile> lab;
  KernelStart kernel;
  std::string lesson;
  std::size_t step = 0;
  bool may_welcome = false;
  bool run_labs_kernel = false;
  Chain chain;  // empty for a single job
  std::string exercise;
};

WindowReport run_window(NativeWindow& window, const Services& services, WindowStart start,
                        const WindowOptions& options, PreferenceFile& preferences, FrameObserver* observer);

}  // namespace warpglass::gui
