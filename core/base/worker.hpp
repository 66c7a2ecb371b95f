#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "core/base/progress.hpp"

namespace warpglass {

// Runs one task at a time in the background. A task returns a closure, which the owner's thread runs
// later; so the owner's state needs no lock, and a cancelled task changes nothing.
class Worker {
 public:
  using Finish = std::function<void()>;
  using Task = std::function<Finish(const Progress&)>;
  using OnFailure = std::function<void(const Failure&)>;

  // `wake` is called on the worker's thread when a task has ended.
  explicit Worker(std::function<void()> wake);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // The newest task wins: it cancels the one before it.
  void start(Task task, OnFailure on_failure);
  void cancel();
  // Runs the closure of a task that has ended. Returns whether there was one.
  bool finish();

  // From start() until finish(), or until a cancelled task has let go.
  [[nodiscard]] bool busy() const;
  // Negative until the task reports.
  [[nodiscard]] float progress() const { return progress_; }

 private:
  void serve(const std::stop_token& closing);

  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Task waiting_;
  OnFailure on_failure_;
  Finish ended_;
  bool running_ = false;
  std::stop_source stop_;
  std::atomic<float> progress_{-1};
  std::jthread thread_;
};

}  // namespace warpglass
