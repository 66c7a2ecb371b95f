#pragma once

#include "app/window_options.hpp"
#include "core/lab/lab.hpp"
#include "core/run/live_runner.hpp"
#include "render/gl_objects.hpp"

namespace warpglass::gui {

// Keeps the input and output textures current. A short GPU job is launched here every frame, into a
// mapped pixel buffer or, where that fails, through host memory. Any other output comes from the lab.
class Presenter {
 public:
  // Fails if interop is demanded and does not work. `live` is null without a GPU.
  Presenter(std::unique_ptr<LiveRunner> live, PresentChoice choice);
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  ~Presenter() = default;

  void update(Lab& lab);

  // Null where there is nothing to show.
  [[nodiscard]] const render::Texture* input() const { return input_id_ != 0 ? &input_ : nullptr; }
  [[nodiscard]] const render::Texture* output() const { return output_id_ != 0 ? &output_ : nullptr; }

  // Whether the current job is launched every frame.
  [[nodiscard]] bool is_live(const Snapshot& lab) const;
  [[nodiscard]] int live_frames() const { return live_frames_; }
  // "interop", "direct" or "copy", and a sentence on why.
  [[nodiscard]] const char* path(const Snapshot& lab) const;
  [[nodiscard]] std::string reason(const Snapshot& lab) const;

 private:
  [[nodiscard]] std::string with_both_gpus(const Failure& failure) const;
  [[nodiscard]] bool uses_interop(const Snapshot& lab) const;
  void upload_still_pictures(const Snapshot& lab);
  [[nodiscard]] bool dispatches_directly(const Snapshot& lab) const;
  void dispatch(const Snapshot& lab);
  void launch(const Snapshot& lab);
  void share_buffer_of(Size size);

  render::Texture input_;
  render::Texture output_;
  std::uint64_t input_id_ = 0;
  std::uint64_t output_id_ = 0;
  std::uint64_t failed_plan_ = 0;
  std::uint64_t dispatched_plan_ = 0;
  render::PixelBuffer buffer_;
  std::unique_ptr<LiveRunner> live_;  // after the buffer, so that it lets go of it first
  render::PixelBuffer gl_buffer_;
  std::unique_ptr<LiveRunner> gl_live_;  // null where the window's context has no compute shaders
  std::string why_not_interop_;
  int live_frames_ = 0;
};

}  // namespace warpglass::gui
