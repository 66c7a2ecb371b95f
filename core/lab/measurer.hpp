#pragma once

#include "core/lab/readings.hpp"
#include "core/lab/worker.hpp"
#include "core/portable/platforms.hpp"
#include "core/runner.hpp"

namespace warpglass {

// Work that shares the measurer's thread, so that it disturbs no timing and none disturbs it.
class Errands {
 public:
  Errands() = default;
  Errands(const Errands&) = delete;
  Errands& operator=(const Errands&) = delete;
  virtual ~Errands() = default;

  [[nodiscard]] virtual bool waiting() const = 0;
  // Only the task itself may touch the runner.
  virtual Worker::Task next(Runner& runner) = 0;
  virtual void give_up(const Failure& failure) = 0;
};

// Decides what to measure next for the current plan. One worker does it all, one thing at a time, so
// that no measurement competes with another for the cores or the GPU.
class Measurer {
 public:
  // `on_trouble` hears of a lost device, and of a timing that failed beside a result that stands.
  Measurer(const Backends& backends, Readings& readings, const Extras& extras, Errands& errands,
           std::function<void()> wake, Worker::OnFailure on_trouble);

  // Drops the readings that no longer hold, and only those.
  void set_plan(PlanPtr plan);
  void add_live_times(const PlanPtr& plan, const Samples& kernel);
  // For an errand that is no longer wanted.
  void cancel_errand();
  [[nodiscard]] float errand_progress() const { return running_ == Step::errand ? worker_.progress() : -1; }
  // While a picture is being decoded or saved, timings would be disturbed, and would add to the peak of
  // memory.
  void hold_timings(bool hold) { timings_held_ = hold; }
  // Ends all measuring of the plan.
  void fail_plan(const Failure& failure);

  bool finish() { return worker_.finish(); }
  // Starts the most urgent measurement. With `repeat`, goes on sampling once everything is known.
  void dispatch(bool repeat);

  // The verdict and the first samples of every timing are in.
  [[nodiscard]] bool settled() const { return next_step() > Step::cpu_best; }
  [[nodiscard]] bool result_is_timed() const { return next_step() > Step::kernel; }
  [[nodiscard]] bool ladder_complete() const { return next_step() > Step::ladder; }
  // When dispatch() next has something to start, on the clock of now_us(); infinite while busy.
  [[nodiscard]] double next_due_us(bool repeat) const;
  [[nodiscard]] std::size_t cpu_runs() const { return cpu_runs_; }

 private:
  enum class Step : std::uint8_t {
    reference,
    check,
    kernel,
    errand,
    round_trip,
    cpu_plain,
    cpu_best,
    transfers,
    platforms,
    ladder,
    repeat
  };

  void set_result(std::shared_ptr<const Result> result);
  [[nodiscard]] Step next_step() const;
  [[nodiscard]] bool has_output() const;
  [[nodiscard]] const Variant* untimed_variant() const;
  Worker::Task task_for(Step step);
  Worker::Task sample(Series series, const Effort& effort);
  Worker::Task sample_next_in_turn();
  [[nodiscard]] std::optional<Transfer> untimed_transfer() const;
  Worker::Task time_transfer(Transfer transfer);
  [[nodiscard]] std::optional<Platform> untimed_platform() const;
  Worker::Task time_variant(const Variant& variant, const std::string& backend,
                            std::map<std::string, LadderEntry>& entries, const std::string& key);

  const Backends* backends_;
  Readings* readings_;
  const Extras* extras_;
  Errands* errands_;
  Worker::OnFailure on_trouble_;
  PlanPtr plan_;
  bool timings_held_ = false;
  bool has_reference_ = false;
  bool gave_up_ = false;  // on timings, until the plan changes
  Step running_ = Step::reference;
  std::size_t turn_ = 0;
  std::size_t cpu_runs_ = 0;
  double rest_until_us_ = 0;
  double last_live_us_ = 0;
  Runner runner_;  // only the worker's thread touches it
  Worker worker_;
};

}  // namespace warpglass
