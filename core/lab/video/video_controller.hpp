#pragma once

#include "core/base/worker.hpp"
#include "core/lab/request_controller.hpp"
#include "core/lab/video/playback.hpp"

namespace warpglass {

// Plays the picture's clip, and finds its frames. Whenever it stops, the frame on show becomes the picture,
// so that every view is about that frame.
class VideoController {
 public:
  VideoController(const Services& services, const Snapshot& state, VideoState& video, bool& paused,
                  Notices& notices, RequestController& requests, std::function<void()> wake);

  void apply(const command::ForVideo& any);
  // `yields` stops it for another user of the back ends. Returns whether anything has changed.
  bool update(bool yields);
  [[nodiscard]] bool wants_backends() const { return state_->plays() && !seeker_.busy(); }
  [[nodiscard]] bool uses_backends() const { return playback_ != nullptr; }
  void start();
  [[nodiscard]] bool settled() const;

 private:
  [[nodiscard]] Playback::Work work() const;
  [[nodiscard]] FrameTime time() const;
  void seek(double seconds);
  void look_for_frame();
  void end_playback();
  void show_frame(const Image& frame, FrameTime time);
  [[nodiscard]] bool has_same_picture() const;

  const Services* services_;
  const Snapshot* state_;
  VideoState* video_;
  bool* paused_;
  Notices* notices_;
  RequestController* requests_;
  std::function<void()> wake_;
  std::unique_ptr<Playback> playback_;
  Image started_on_;
  std::size_t lanes_ = 0;
  bool is_at_end_ = false;
  // Kept between seeks, so that stepping on decodes one frame. Only the seeker's thread touches these two.
  std::shared_ptr<const Clip> source_is_of_;
  std::unique_ptr<FrameSource> source_;
  Worker seeker_;
};

}  // namespace warpglass
