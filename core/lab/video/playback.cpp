#include "core/lab/video/playback.hpp"

#include <cmath>
#include <future>

namespace warpglass {
namespace {

// A lane that is late with one frame can catch up without a drop.
constexpr std::size_t frames_kept = 3;
// When decoding itself is this far behind, the clip plays more slowly.
constexpr double most_lag_us = 250'000;
constexpr double rate_window_us = 2e6;

std::chrono::duration<double, std::micro> microseconds(double count) {
  return std::chrono::duration<double, std::micro>(count);
}

// Notes that a frame has ended, and gives the frames per second of late.
double rate_with_one_more(std::deque<double>& ended_us) {
  ended_us.push_back(now_us());
  while (ended_us.size() > 2 && ended_us.back() - ended_us.front() > rate_window_us) ended_us.pop_front();
  if (ended_us.size() == 1) return 0;
  return static_cast<double>(ended_us.size() - 1) * 1e6 / (ended_us.back() - ended_us.front());
}

}  // namespace

Playback::Playback(const Services& services, std::shared_ptr<const Clip> clip, Size size, double from_seconds,
                   Work work, std::function<void()> wake)
    : services_(&services),
      wake_(wake ? std::move(wake) : [] {}),
      work_(std::move(work)),
      lanes_at_work_(work_.lanes.size()),
      lanes_(work_.lanes.size()) {
  start_thread([this, clip = std::move(clip), size, from_seconds] {
    const auto failure = attempt([&] { decode(*clip, size, from_seconds); });
    if (failure && !was_stopped()) say("It cannot be played: " + failure->message());
    const std::scoped_lock lock(mutex_);
    decoding_ = false;
  });
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    start_thread([this, lane] {
      compute(lane);
      const std::scoped_lock lock(mutex_);
      --lanes_at_work_;
    });
  }
  start_thread([this] { attempt([this] { check(); }); });
}

void Playback::start_thread(std::function<void()> body) {
  ++running_;
  threads_.emplace_back([this, body = std::move(body)] {
    body();
    --running_;
    changed_.notify_all();
    wake_();
  });
}

void Playback::set_work(const Work& work) {
  const std::scoped_lock lock(mutex_);
  if (work.lanes != work_.lanes) {
    ++generation_;
    verdict_ = {};
    for (Lane& lane : lanes_)
      lane = {.frame = lane.frame, .time = lane.time, .shown = lane.shown, .rate = lane.rate};
  }
  work_ = work;
}

bool Playback::take(VideoState& state) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(is_fresh_, false)) return false;
  if (state.lanes.empty() || lanes_[0].frames < state.lanes[0].frames) state.drawn = 0;
  if (state.lanes.empty() || state.lanes[0].shown != lanes_[0].shown) ++state.drawn;
  state.lanes = lanes_;
  state.verdict = verdict_;
  return true;
}

std::string Playback::take_message() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(message_, "");
}

void Playback::say(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (!message.empty() && !std::exchange(has_spoken_, true)) message_ = message;
}

void Playback::publish(Decoded frame) {
  const std::scoped_lock lock(mutex_);
  newest_.push_back(std::move(frame));
  if (newest_.size() > frames_kept) newest_.pop_front();
  changed_.notify_all();
}

void Playback::decode(const Clip& clip, Size size, double from_seconds) {
  const std::stop_token stop = stop_.get_token();
  std::unique_ptr<FrameSource> source = clip.open();
  // Starting or ending a decoder takes as long as several frames, so a loop does both on the side.
  std::future<std::unique_ptr<FrameSource>> next_round;
  std::future<void> closing;
  const auto loops = [&] {
    const std::scoped_lock lock(mutex_);
    return !clip.camera && work_.loops;
  };
  std::optional<FrameTime> time = source->seek(clip.camera ? 0 : from_seconds, stop);
  double zero_us = now_us() - 1e6 * time->start;
  double published_us = 0;
  double advance_us = 0;
  for (std::size_t number = 0; !stop.stop_requested(); ++number) {
    const double due_us = zero_us + 1e6 * time->start;
    const double lag_us = clip.camera ? 0 : now_us() - due_us;
    if (lag_us > most_lag_us) zero_us += lag_us - most_lag_us;
    if (lag_us < frames_kept * 1e6 * time->length || now_us() - published_us > most_lag_us / 4) {
      Decoded frame{.number = number, .time = *time};
      frame.decode_us = advance_us + clock_us([&] { frame.image = source->picture(size); });
      std::unique_lock lock(mutex_);
      // A gap in a damaged file's times is not waited out.
      if (!clip.camera && due_us - now_us() > 10e6) zero_us = now_us() - 1e6 * time->start;
      if (!clip.camera)
        changed_.wait_for(lock, stop, microseconds(zero_us + 1e6 * time->start - now_us()),
                          [] { return false; });
      lock.unlock();
      publish(std::move(frame));
      published_us = now_us();
    }
    const double end = time->end();
    advance_us = clock_us([&] { time = source->advance(); });
    if (!next_round.valid() && (!time || (clip.seconds > 0 && end > clip.seconds - 1)) && loops())
      next_round = std::async(std::launch::async, clip.open);
    if (time) continue;
    say(source->damage());
    if (!next_round.valid() || !loops()) return;
    closing = std::async(std::launch::async, [ended = std::exchange(source, next_round.get())]() mutable {
      ended.reset();
      trim_heap();
    });
    zero_us += 1e6 * end;
    time = source->seek(0, stop);
  }
}

void Playback::record(Lane& lane, const Decoded& frame, const ChainRun& run, std::size_t skipped) {
  lane.dropped += skipped;
  const double weight = std::max(0.1, 1 / static_cast<double>(++lane.frames));
  const auto average = [&](double& kept, double fresh) { kept = std::lerp(kept, fresh, weight); };
  average(lane.decode_us, frame.decode_us);
  average(lane.upload_us, run.upload_us);
  average(lane.download_us, run.download_us);
  lane.kernel_us.resize(run.kernel_us.size());
  for (std::size_t i = 0; i < run.kernel_us.size(); ++i) average(lane.kernel_us[i], run.kernel_us[i]);
}

void Playback::compute(std::size_t index) {
  const std::stop_token stop = stop_.get_token();
  std::optional<ChainRunner> runner;
  int generation = -1;
  std::size_t next = 0;
  std::deque<double> ended_us;
  std::unique_lock lock(mutex_);
  const auto has_frame = [&] { return !newest_.empty() && newest_.back().number >= next; };
  while (changed_.wait(lock, stop, [&] { return has_frame() || !decoding_; }) && has_frame() &&
         !stop.stop_requested()) {
    const Decoded frame = newest_.front().number > next
                              ? newest_.back()
                              : *std::ranges::lower_bound(newest_, next, {}, &Decoded::number);
    const std::size_t skipped = frame.number - std::exchange(next, frame.number + 1);
    const Work work = work_;
    const bool is_new = std::exchange(generation, generation_) != generation_;
    const bool samples = index == 0 && std::exchange(wants_sample_, false);
    lock.unlock();
    ChainRun run;
    std::shared_ptr<const ShownResult> shown;
    const auto failure = attempt([&] {
      if (is_new) runner.emplace(*services_, work.lanes[index]);
      run = runner.value().run(frame.image, frame.time.start,
                               samples ? std::nullopt : std::optional(work.shown_stage), stop);
      shown = std::make_shared<const ShownResult>(prepare_to_show(run.stages[work.shown_stage]));
    });
    lock.lock();
    if (samples && !failure) sample_ = Sample{run, frame.time.start, generation};
    if (samples && failure) wants_sample_ = true;
    if (stop.stop_requested()) break;
    Lane& lane = lanes_[index];
    lane.frame = frame.image;
    lane.time = frame.time;
    lane.shown = shown;
    lane.failure = failure;
    // The frames that went by while a new chain was set up say nothing of its speed.
    if (!failure && generation == generation_) record(lane, frame, run, lane.frames < 2 ? 0 : skipped);
    lane.rate = rate_with_one_more(ended_us);
    is_fresh_ = true;
    changed_.notify_all();
    wake_();
  }
}

void Playback::check() {
  const std::stop_token stop = stop_.get_token();
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return sample_ || lanes_at_work_ == 0; }) && sample_) {
    Sample sample = *std::exchange(sample_, std::nullopt);
    lock.unlock();
    const double took_us = clock_us([&] { judge_stages(sample.run, *services_, stop); });
    lock.lock();
    if (sample.generation == generation_) verdict_.add(sample.run, sample.seconds);
    sample.run = {};
    is_fresh_ = true;
    // The checks take no more than a tenth of one core from the lanes.
    changed_.wait_for(lock, stop, microseconds(std::max(1e6, 9 * took_us)),
                      [&] { return sample.generation != generation_ || lanes_at_work_ == 0; });
    wants_sample_ = true;
  }
}

}  // namespace warpglass
