#pragma once

#include "core/base/worker.hpp"
#include "core/lab/readings.hpp"
#include "core/run/platforms.hpp"
#include "core/run/runner.hpp"

namespace warpglass {

// Work that shares the measurer's thread, so that it disturbs no timing and none disturbs it.
class BackgroundTasks {
 public:
  BackgroundTasks() = default;
  BackgroundTasks(const BackgroundTasks&) = delete;
  BackgroundTasks& operator=(const BackgroundTasks&) = delete;
  virtual ~BackgroundTasks() = default;

  [[nodiscard]] virtual bool waiting() const = 0;
  // Only the task itself may touch the runner.
  virtual Worker::Task next(Runner& runner) = 0;
  virtual void give_up(const Failure& failure) = 0;
  // Changes when a task that next() gave out earlier is no longer wanted. The measurer then cancels it.
  [[nodiscard]] virtual int generation() const = 0;
};

// Decides what to measure next for the current plan. One worker does it all, one thing at a time, so
// that no measurement competes with another for the cores or the GPU.
class Measurer {
 public:
  // `on_failure` is called for a lost device, and for a timing that failed although the result is good.
  Measurer(const Services& services, Readings& readings, const Extras& extras, const GpuModel* const& model,
           BackgroundTasks& tasks, std::function<void()> wake, Worker::OnFailure on_failure);

  // Drops the readings that no longer hold, and only those.
  void set_plan(PlanPtr plan);
  void add_live_times(const PlanPtr& plan, const Samples& kernel);

  [[nodiscard]] float task_progress() const { return running_ == Step::background ? worker_.progress() : -1; }
  // While a picture is being decoded or saved, timings would be disturbed, and would add to the peak of
  // memory.
  void hold_timings(bool hold) { timings_held_ = hold; }
  void let_melt(bool melts);
  // Ends all measuring of the plan.
  void fail_plan(const Failure& failure);

  // Stops what can be taken up again, for another user of the back ends. Returns whether they are free.
  bool give_way();

  bool finish();
  // Starts the most urgent measurement. With `repeat`, goes on sampling once everything is known. With
  // `seconds`, it computes the frames of a moving filter in between.
  void dispatch(bool repeat, std::optional<double> seconds);

  // The verdict and the first samples of every timing are in.
  [[nodiscard]] bool settled() const { return next_step() > Step::cpu_best; }
  [[nodiscard]] bool result_is_timed() const { return next_step() > Step::kernel; }
  [[nodiscard]] bool ladder_complete() const { return next_step() > Step::ladder; }
  // When dispatch() next has something to start, on the clock of now_us(); infinite while busy.
  [[nodiscard]] double next_due_us(bool repeat, bool moving) const;
  [[nodiscard]] std::size_t cpu_runs() const { return cpu_runs_; }

 private:
  enum class Step : std::uint8_t {
    reference,
    check,
    kernel,
    background,
    estimate,
    round_trip,
    cpu_plain,
    cpu_best,
    transfers,
    platforms,
    ladder_estimate,
    ladder,
    repeat,
    melt,
    frame
  };

  void cancel_outdated_task();
  void set_result(std::shared_ptr<const ShownResult> result);
  [[nodiscard]] Step next_step() const;
  [[nodiscard]] bool has_output() const;
  [[nodiscard]] const Variant* untimed_variant() const;
  [[nodiscard]] double step_due_us(bool repeat) const;
  [[nodiscard]] bool is_melts_turn() const;
  Worker::Task melt();
  Worker::Task task_for(Step step);
  Worker::Task compute_frame(double seconds);
  Worker::Task sample(Series series, const Effort& effort);
  Worker::Task sample_next_in_turn();
  [[nodiscard]] const Variant* unestimated_variant() const;
  [[nodiscard]] RunRequest default_job_of(const Variant& variant) const;
  Worker::Task estimate(PlanPtr plan, std::function<void(const Estimate&)> keep);
  [[nodiscard]] std::optional<Transfer> untimed_transfer() const;
  Worker::Task time_transfer(Transfer transfer);
  [[nodiscard]] std::optional<Platform> untimed_platform() const;
  Worker::Task time_variant(const Platform& where, std::map<std::string, LadderEntry>& entries);

  const Services* services_;
  Readings* readings_;
  const Extras* extras_;
  const GpuModel* const* model_;  // that the user has chosen
  BackgroundTasks* tasks_;
  Worker::OnFailure on_failure_;
  PlanPtr plan_;
  bool timings_held_ = false;
  bool melts_ = false;
  bool melt_has_ended_ = false;
  bool has_reference_ = false;
  bool gave_up_ = false;  // on timings, until the plan changes
  Step running_ = Step::reference;
  int task_generation_ = 0;
  std::size_t turn_ = 0;
  std::size_t cpu_runs_ = 0;
  double rest_until_us_ = 0;
  double last_live_us_ = 0;
  double slider_rests_us_ = 0;  // a timing would hold up the next picture until then
  double next_frame_us_ = 0;
  Runner runner_;  // only the worker's thread touches it
  Worker worker_;
};

}  // namespace warpglass
