#include "core/lab/video/video_controller.hpp"

#include "core/model/filter.hpp"

namespace warpglass {

VideoController::VideoController(const Services& services, const Snapshot& state, VideoState& video,
                                 bool& paused, Notices& notices, RequestController& requests,
                                 std::function<void()> wake)
    : services_(&services),
      state_(&state),
      video_(&video),
      paused_(&paused),
      notices_(&notices),
      requests_(&requests),
      wake_(wake),
      seeker_(std::move(wake)) {}

FrameTime VideoController::time() const {
  return video_->lanes.empty() || !video_->lanes[0].frame ? state_->picture.time : video_->lanes[0].time;
}

void VideoController::apply(const command::ForVideo& any) {
  std::visit(Overloaded{[&](const command::SeekVideo& to) { seek(to.seconds); },
                        [&](const command::StepVideo& by) {
                          if (!state_->picture.clip) return;
                          *paused_ = true;
                          const FrameTime from =
                              video_->sought ? FrameTime{*video_->sought, time().length} : time();
                          constexpr double nudge = 1e-5;
                          seek(by.direction > 0 ? from.end() + nudge
                                                : from.start - (video_->sought ? from.length : nudge));
                        },
                        [&](const command::SetLooping& set) { video_->loops = set.loops; },
                        [&](const command::SetRacing& set) {
                          if (set.races) on_the_cpu(state_->chain.jobs());
                          video_->races = set.races;
                          if (set.races) *paused_ = false;
                        }},
             any);
}

void VideoController::seek(double seconds) {
  if (state_->picture.clip && !state_->picture.is_camera()) video_->sought = std::max(seconds, 0.0);
}

Playback::Work VideoController::work() const {
  Playback::Work work{{state_->chain.jobs()}, state_->chain.selected, video_->loops};
  if (video_->races) work.lanes.push_back(on_the_cpu(work.lanes[0]));
  return work;
}

bool VideoController::has_same_picture() const { return state_->picture.image == started_on_; }

void VideoController::start() {
  const Picture& picture = state_->picture;
  const bool again = std::exchange(is_at_end_, false) && has_same_picture();
  started_on_ = picture.image;
  const Playback::Work wanted = work();
  lanes_ = wanted.lanes.size();
  playback_ = std::make_unique<Playback>(*services_, picture.clip, picture.image.size(),
                                         again ? 0 : picture.time.start, wanted, wake_);
  video_->running = true;
}

void VideoController::show_frame(const Image& frame, FrameTime time) {
  Picture picture = state_->picture;
  picture.image = frame;
  picture.time = time;
  if (!picture.is_sample()) picture.original = frame;
  RunRequest job = state_->plan->job;
  if (state_->plan->operation->moves()) job.settings[time_setting] = time.start;
  if (const auto failure = attempt([&] { requests_->set(job, picture); }))
    notices_->error(failure->message());
}

void VideoController::end_playback() {
  const bool by_itself = !playback_->was_stopped();
  playback_.reset();
  video_->running = false;
  const std::vector<Lane> lanes = std::exchange(video_->lanes, {});
  video_->verdict = {};
  if (!has_same_picture()) return;
  if (!lanes.empty() && lanes[0].frame) show_frame(lanes[0].frame, lanes[0].time);
  if (!by_itself) return;
  *paused_ = is_at_end_ = true;
  started_on_ = state_->picture.image;
}

// One at a time, so that a dragged slider shows frames on its way.
void VideoController::look_for_frame() {
  const Picture& picture = state_->picture;
  seeker_.start(
      [this, clip = picture.clip, from = picture.image,
       seconds = video_->sought.value_or(0)](const Progress& progress) {
        if (source_is_of_ != clip) source_ = clip->open();
        source_is_of_ = clip;
        const FrameTime found = source_->seek(seconds, progress.stop);
        return [this, from, seconds, found, frame = source_->picture(from.size())] {
          if (video_->sought == seconds) video_->sought.reset();
          if (state_->picture.image == from) show_frame(frame, found);
        };
      },
      [this](const Failure& failure) {
        video_->sought.reset();
        notices_->error("That frame cannot be shown: " + failure.message());
      });
}

bool VideoController::update(bool yields) {
  bool changed = seeker_.finish();
  if (!state_->picture.clip) video_->sought.reset();
  if (const auto failure =
          video_->races ? attempt([&] { on_the_cpu(state_->chain.jobs()); }) : std::nullopt) {
    video_->races = false;
    notices_->note(failure->message());
  }
  if (playback_) {
    const bool ended = playback_->has_ended();
    const Playback::Work wanted = work();
    if (yields || !state_->plays() || video_->sought || !has_same_picture() ||
        wanted.lanes.size() != lanes_) {
      playback_->stop();
    } else {
      playback_->set_work(wanted);
      changed = playback_->take(*video_) || changed;
    }
    if (const std::string message = playback_->take_message(); !message.empty()) notices_->error(message);
    if (ended) end_playback();
    changed = changed || ended;
  }
  if (video_->sought && !playback_ && !seeker_.busy()) look_for_frame();
  return changed;
}

bool VideoController::settled() const {
  if (video_->sought) return false;
  if (!state_->plays()) return !playback_;
  const auto has_begun = [](const Lane& lane) { return lane.frames > 1; };
  return !video_->lanes.empty() &&
         (video_->lanes[0].failure ||
          (video_->verdict.result && std::ranges::all_of(video_->lanes, has_begun)));
}

}  // namespace warpglass
