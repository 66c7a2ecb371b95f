#include "core/base/worker.hpp"

namespace warpglass {

Worker::Worker(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() { cancel(); }

void Worker::start(Task task, OnFailure on_failure) {
  cancel();
  const std::scoped_lock lock(mutex_);
  stop_ = {};
  waiting_ = std::move(task);
  on_failure_ = std::move(on_failure);
  changed_.notify_one();
}

void Worker::cancel() {
  const std::scoped_lock lock(mutex_);
  stop_.request_stop();
  waiting_ = nullptr;
  ended_ = nullptr;
}

bool Worker::finish() {
  std::unique_lock lock(mutex_);
  const Finish ended = std::exchange(ended_, nullptr);
  lock.unlock();
  if (ended) ended();
  return ended != nullptr;
}

bool Worker::busy() const {
  const std::scoped_lock lock(mutex_);
  return running_ || waiting_ || ended_;
}

void Worker::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, closing, [this] { return waiting_ != nullptr; })) {
    Task task = std::exchange(waiting_, nullptr);
    const OnFailure on_failure = std::exchange(on_failure_, nullptr);
    const Progress progress{stop_.get_token(), &progress_};
    progress_ = -1;
    running_ = true;
    lock.unlock();

    Finish ended;
    if (auto failure = attempt([&] { ended = task(progress); })) {
      ended = [on_failure, failure] { on_failure(*failure); };
    }
    task = nullptr;  // frees its pictures here, not on the owner's thread

    lock.lock();
    running_ = false;
    if (!progress.stop.stop_requested()) ended_ = std::move(ended);
    if (wake_) wake_();
  }
}

}  // namespace warpglass
