#include "app/gui/presenter.hpp"

#include "core/base/text.hpp"
#include "render/compute.hpp"

namespace warpglass::gui {
namespace {

// Half a frame at 60 Hz.
constexpr double longest_live_kernel_us = 8'000;

// A race does other damage in each launch, or none; the picture has to be the one that the verdict is about.
bool is_wrong_trap(const Snapshot& lab) {
  return lab.plan->variant->spec.kind == Kind::trap && lab.result() != nullptr &&
         lab.result()->verdict.wrong != 0;
}

// Numbers are launched into a pixel buffer too, which then only has to be large enough.
Size texture_size(const Plan& plan) {
  return plan.operation->yields_picture() ? plan.output_size
                                          : Size{static_cast<int>(plan.outputs.words()), 1};
}

bool is_short(const Snapshot& lab) {
  const Samples& kernel = lab.readings.timings.kernel;
  return !kernel.empty() && median(kernel) <= longest_live_kernel_us;
}

}  // namespace

std::string Presenter::with_both_gpus(const Failure& failure) const {
  return fmt::format("The window is drawn by {}, and the kernels run on {}. {}",
                     printable(reinterpret_cast<const char*>(glGetString(GL_RENDERER))), live_->device(),
                     failure.message());
}

Presenter::Presenter(std::unique_ptr<LiveRunner> live, PresentChoice choice) : live_(std::move(live)) {
  if (choice != PresentChoice::copy) gl_live_ = render::make_gl_live_runner();
  if (gl_live_ && attempt([this] { gl_live_->check_interop(); })) gl_live_.reset();
  if (choice == PresentChoice::copy) {
    why_not_interop_ = "--present copy asked for it.";
  } else if (!live_) {
    why_not_interop_ = "There is no CUDA device.";
  } else if (const auto failure = attempt([this] { live_->check_interop(); })) {
    why_not_interop_ = with_both_gpus(*failure);
  }
  if (choice == PresentChoice::interop && !why_not_interop_.empty()) {
    fail(Cause::unavailable, "Interop is unavailable. {} Try --present auto.", why_not_interop_);
  }
}

bool Presenter::is_live(const Snapshot& lab) const {
  const Result* result = lab.result();
  // A kernel that writes out of bounds is kept away from buffers without guard bands.
  return live_ && lab.repeats() && !lab.plays() && !lab.video.running && lab.plan->on_cuda() &&
         !lab.plan->variant->isolated && result != nullptr && result->outputs &&
         result->verdict.stray_writes == 0 && is_short(lab) && !is_wrong_trap(lab);
}

bool Presenter::uses_interop(const Snapshot& lab) const {
  const bool known_slow = !lab.readings.timings.kernel.empty() && !is_short(lab);
  return lab.plan->on_cuda() && !lab.plays() && why_not_interop_.empty() && !known_slow &&
         !lab.plan->variant->isolated && !is_wrong_trap(lab);
}

const char* Presenter::path(const Snapshot& lab) const {
  if (dispatches_directly(lab)) return "direct";
  return uses_interop(lab) ? "interop" : "copy";
}

bool Presenter::dispatches_directly(const Snapshot& lab) const {
  const Samples& kernel = lab.readings.timings.kernel;
  return gl_live_ && !lab.plays() && !lab.video.running && lab.plan->job.backend == "gl" &&
         (kernel.empty() || is_short(lab));
}

// Once for each plan: a dispatch in every frame would disturb the timings, which another context takes.
void Presenter::dispatch(const Snapshot& lab) {
  const Result* result = lab.result();
  if (result == nullptr || !result->outputs || !is_short(lab) ||
      std::exchange(dispatched_plan_, lab.plan->id) == lab.plan->id)
    return;
  if (gl_buffer_.size() != lab.plan->output_size) gl_buffer_ = render::PixelBuffer(lab.plan->output_size);
  gl_live_->share_buffer(gl_buffer_.id());
  gl_live_->launch_into_shared_buffer(*result);
  output_.show(gl_buffer_);
  output_id_ = result->outputs.picture().id();
  ++live_frames_;
}

std::string Presenter::reason(const Snapshot& lab) const {
  if (uses_interop(lab)) return "The kernel writes straight into an OpenGL pixel buffer, every frame.";
  if (dispatches_directly(lab))
    return "The compute shader writes straight into the buffer that the window draws.";
  if (lab.plan->on_gpu() && !lab.plan->on_cuda())
    return "The output is copied from the GPU through the host.";
  if (!lab.plan->on_gpu()) return "The output is computed in host memory and copied to OpenGL.";
  if (lab.plays()) return "Each frame goes up to the GPU, and its output comes back through the host.";
  if (lab.plan->variant->isolated)
    return "The kernel runs in a process of its own, so its output is copied through the host.";
  if (is_wrong_trap(lab)) return "This is the output that was checked, copied through the host.";
  if (!why_not_interop_.empty()) return "The output is copied through the host. " + why_not_interop_;
  return fmt::format(
      "The kernel takes over {}, so it runs in the background and its output is copied through the host.",
      duration_text(longest_live_kernel_us));
}

void Presenter::update(Lab& lab) {
  const Snapshot& state = lab.snapshot();
  if (failed_plan_ == state.plan->id && !state.video.running) return;
  const auto failure = attempt([&] {
    if (dispatches_directly(state)) dispatch(state);
    upload_still_pictures(state);
    if (!is_live(state)) return;
    lab.send(command::ReportLiveTimes{state.plan, live_->take_times(state.plan)});
    launch(state);
  });
  if (!failure) return;
  failed_plan_ = state.plan->id;
  lab.send(command::ReportFailure{*failure});
}

void Presenter::upload_still_pictures(const Snapshot& lab) {
  const auto upload = [](const Image& image, render::Texture& texture, std::uint64_t& id) {
    if (id == image.id()) return;
    id = 0;
    if (image) texture.upload(image.size(), image.data());
    id = image.id();
  };
  // The checked copy would only be uploaded to be replaced.
  if (!dispatches_directly(lab) || lab.shown() == nullptr)
    upload(lab.shown() != nullptr ? lab.shown()->outputs.picture() : Image{}, output_, output_id_);
  // A race shows the CPU's output in the input's place.
  if (lab.video.lanes.size() < 2) {
    upload(lab.input(), input_, input_id_);
  } else if (const auto& rival = lab.video.lanes[1].shown) {
    upload(rival->outputs.picture(), input_, input_id_);
  }
}

void Presenter::share_buffer_of(Size size) {
  if (buffer_.size() == size) return;
  live_->release_buffer();
  buffer_ = {};
  buffer_ = render::PixelBuffer(size);
  live_->share_buffer(buffer_.id());
}

void Presenter::launch(const Snapshot& lab) {
  const Result& checked = *lab.result();
  const Size size = texture_size(*lab.plan);
  if (!why_not_interop_.empty()) {
    if (const Pixel* pixels = live_->take_download(lab.plan)) {
      output_.upload(size, pixels);
      ++live_frames_;
    }
    live_->launch_and_download(checked);
    return;
  }
  const auto failure = attempt([&] {
    share_buffer_of(size);
    if (!live_->launch_into_shared_buffer(checked)) return;
    output_.show(buffer_);
    ++live_frames_;
  });
  if (!failure) return;
  if (failure->cause() == Cause::device_lost) throw Failure(*failure);
  why_not_interop_ = with_both_gpus(*failure);
  output_id_ = 0;  // so that the checked output is uploaded again
  live_->release_buffer();
  buffer_ = {};
}

}  // namespace warpglass::gui
