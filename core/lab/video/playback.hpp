#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/lab/video/video_state.hpp"

namespace warpglass {

// Plays a clip at its own pace. One thread decodes, one for each lane computes as many frames as it can, and
// one checks a sample. The lanes use their back ends until has_ended().
class Playback {
 public:
  struct Work {
    std::vector<Chain> lanes;
    std::size_t shown_stage = 0;
    bool loops = true;
    bool operator==(const Work&) const = default;
  };

  // `wake` is called on other threads when there is something to take.
  Playback(const Services& services, std::shared_ptr<const Clip> clip, Size size, double from_seconds,
           Work work, std::function<void()> wake);
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  ~Playback() { stop(); }

  // With as many lanes as at the start. Another chain starts the counts and the verdict again.
  void set_work(const Work& work);
  // Returns whether anything had changed.
  bool take(VideoState& state);
  // Once each: damage, or why it has ended early.
  std::string take_message();
  void stop() { stop_.request_stop(); }
  [[nodiscard]] bool has_ended() const { return running_ == 0; }
  [[nodiscard]] bool was_stopped() const { return stop_.stop_requested(); }

 private:
  struct Decoded {
    std::size_t number = 0;
    Image image{};
    FrameTime time{};
    double decode_us = 0;
  };
  struct Sample {
    ChainRun run;
    double seconds = 0;
    int generation = 0;
  };

  void start_thread(std::function<void()> body);
  void decode(const Clip& clip, Size size, double from_seconds);
  void publish(Decoded frame);
  void say(const std::string& message);
  void compute(std::size_t index);
  static void record(Lane& lane, const Decoded& frame, const ChainRun& run, std::size_t skipped);
  void check();

  FrameReuse reuse_;
  const Services* services_;
  std::function<void()> wake_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Work work_;
  int generation_ = 0;
  std::deque<Decoded> newest_;
  bool decoding_ = true;
  std::size_t lanes_at_work_;
  std::vector<Lane> lanes_;
  bool wants_sample_ = true;
  std::optional<Sample> sample_;
  SampledVerdict verdict_;
  std::string message_;
  bool has_spoken_ = false;
  bool is_fresh_ = false;
  std::atomic<int> running_{0};
  std::vector<std::jthread> threads_;
};

}  // namespace warpglass
