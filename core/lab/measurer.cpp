#include "core/lab/measurer.hpp"

#include <algorithm>
#include <limits>

#include "core/analysis/performance_report.hpp"
#include "core/model/filter.hpp"

namespace warpglass {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr Effort first_samples{.least = 1, .most = 25, .budget_us = 40'000};
constexpr Effort further_samples{.least = 1, .most = 5, .budget_us = 8'000};
constexpr double shortest_rest_us = 50'000;
// While a filter moves, samples are taken seldom, since each costs a frame.
constexpr double moving_rest_us = 1e6;
constexpr double frame_us = 14'000;
constexpr double slider_pause_us = 250'000;

bool same_but_for_settings(const Plan& plan, const Plan& other) {
  RunRequest job = plan.job;
  job.settings = other.job.settings;
  return job == other.job;
}

}  // namespace

Measurer::Measurer(const Services& services, Readings& readings, const Extras& extras,
                   const GpuModel* const& model, BackgroundTasks& tasks, std::function<void()> wake,
                   Worker::OnFailure on_failure)
    : services_(&services),
      readings_(&readings),
      extras_(&extras),
      model_(&model),
      tasks_(&tasks),
      on_failure_(std::move(on_failure)),
      runner_(services),
      worker_(std::move(wake)) {}

void Measurer::set_plan(PlanPtr plan) {
  Readings& readings = *readings_;
  gave_up_ = false;
  // A picture that is under way is still shown, or a dragged slider would never show one.
  const bool sliding = plan_ && plan->operation->is_filter() && same_but_for_settings(*plan_, *plan);
  if (sliding) slider_rests_us_ = now_us() + slider_pause_us;
  if (!plan_ || !plan_->same_problem(*plan)) {
    // The old output stays on show until the new one is ready, if it is the same operation on the same
    // picture.
    const bool same_picture =
        plan_ && plan_->job.picture == plan->job.picture && plan_->job.op == plan->job.op;
    const auto newest = readings.frame ? readings.frame : readings.result;
    readings = {.result = same_picture ? newest : nullptr,
                .last_good = same_picture ? readings.last_good : nullptr,
                .timings = {},
                .history = {},
                .ladder = {},
                .transfers = {}};
    has_reference_ = plan->operation->is_filter();
    if (!sliding || (running_ != Step::check && running_ != Step::frame)) worker_.cancel();
  } else if (running_ != Step::reference) {
    worker_.cancel();
  }
  if (plan_ && plan_->job.kernel != plan->job.kernel) {
    readings.ladder.erase(std::string(users_variant));
    readings.ladder_estimates.erase(std::string(users_variant));
  }
  if (plan_ && (plan_->job.backend != plan->job.backend || plan_->job.device != plan->job.device)) {
    readings.ladder.clear();
    readings.timings.device_copy.clear();
    readings.timings.empty_launch.clear();
    readings.history.erase(Series::kernel);
    readings.history.erase(Series::round_trip);
  }
  readings.timings.method = method_for(*plan, Method::warm);
  readings.timings.kernel.clear();
  readings.timings.round_trip = {};
  readings.transfers.clear();
  readings.estimate.reset();
  readings.melt.reset();
  plan_ = std::move(plan);
  if (plan_->refusal) fail_plan(*plan_->refusal);
}

void Measurer::add_live_times(const PlanPtr& plan, const Samples& kernel) {
  if (plan != plan_ || kernel.empty()) return;
  readings_->add(Series::kernel, kernel);
  last_live_us_ = now_us();
}

void Measurer::set_result(std::shared_ptr<const ShownResult> result) {
  Readings& readings = *readings_;
  if (readings.result && readings.result->outputs) readings.last_good = readings.result;
  if (result->outputs || !result->plan->variant->isolated) readings.last_good.reset();
  readings.result = std::move(result);
  readings.frame.reset();
}

void Measurer::fail_plan(const Failure& failure) {
  set_result(std::make_shared<ShownResult>(ShownResult{{.plan = plan_, .failure = failure}}));
  readings_->timings.kernel.clear();
  readings_->timings.round_trip = {};
  if (failure.cause() == Cause::device_lost) on_failure_(failure);
}

bool Measurer::has_output() const {
  const auto& result = readings_->result;
  return result && result->plan == plan_ && !result->failure;
}

const Variant* Measurer::untimed_variant() const {
  for (const Variant* variant : variants_for(plan_->job)) {
    // A trap runs only when it is asked for.
    const Kind kind = variant->spec.kind;
    if (kind != Kind::trap && (kind != Kind::library || extras_->libraries) &&
        !readings_->ladder.contains(variant->name))
      return variant;
  }
  return nullptr;
}

std::optional<Transfer> Measurer::untimed_transfer() const {
  if (!extras_->transfers || !has_output() || !plan_->on_cuda()) return std::nullopt;
  for (const Transfer transfer : all_transfers) {
    if (plan_->allows(transfer) && !readings_->transfers.contains(transfer)) return transfer;
  }
  return std::nullopt;
}

Worker::Task Measurer::time_transfer(Transfer transfer) {
  RunRequest job = plan_->job;
  job.transfer = transfer;
  return [this, plan = make_plan(job, *services_)](const Progress& /*progress*/) {
    return [this, plan, trip = plan->backend->time_round_trip(*plan, first_samples)] {
      readings_->transfers[plan->job.transfer] = trip;
    };
  };
}

Measurer::Step Measurer::next_step() const {
  const Timings& timings = readings_->timings;
  const bool checked = readings_->result && readings_->result->plan == plan_;
  // The reference of a large product takes minutes, and a refused job does not need it.
  if (plan_->refusal && plan_->operation->takes_arrays())
    return tasks_->waiting() ? Step::background : Step::repeat;
  if (!has_reference_ && !gave_up_) return Step::reference;
  if (!checked) return Step::check;
  if (!gave_up_ && has_output() && timings.kernel.empty()) return Step::kernel;
  if (tasks_->waiting()) return Step::background;
  if (gave_up_) return Step::repeat;
  if (has_output() && plan_->job.backend == "emulator" && !readings_->estimate) return Step::estimate;
  if (has_output() && plan_->on_gpu() && timings.round_trip.total.empty()) return Step::round_trip;
  if (plan_->times_plain_loop() && timings.cpu_plain.empty()) return Step::cpu_plain;
  if (plan_->operation->has_baselines() && timings.cpu_best.empty()) return Step::cpu_best;
  if (untimed_transfer()) return Step::transfers;
  if (untimed_platform()) return Step::platforms;
  if (unestimated_variant() != nullptr) return Step::ladder_estimate;
  return untimed_variant() != nullptr ? Step::ladder : Step::repeat;
}

double Measurer::step_due_us(bool repeat) const {
  const Step step = next_step();
  if (step <= Step::check) return 0;
  if (timings_held_) return never;
  if (is_melts_turn()) return next_frame_us_;
  if (step != Step::repeat) return slider_rests_us_;
  const bool has_samples = has_output() || !readings_->timings.cpu_best.empty();
  return repeat && !gave_up_ && has_samples ? rest_until_us_ : never;
}

double Measurer::next_due_us(bool repeat, bool moving) const {
  if (worker_.busy()) return never;
  return std::min(step_due_us(repeat), moving && has_output() ? next_frame_us_ : never);
}

void Measurer::cancel_outdated_task() {
  if (running_ == Step::background && task_generation_ != tasks_->generation()) worker_.cancel();
}

bool Measurer::give_way() {
  if (running_ != Step::background) worker_.cancel();
  return !worker_.busy();
}

bool Measurer::finish() {
  cancel_outdated_task();
  if (std::exchange(readings_->estimated_for, *model_) != *model_) {
    readings_->estimate.reset();
    readings_->ladder_estimates.clear();
    if (running_ == Step::estimate || running_ == Step::ladder_estimate) worker_.cancel();
  }
  return worker_.finish();
}

void Measurer::dispatch(bool repeat, std::optional<double> seconds) {
  cancel_outdated_task();
  if (running_ > Step::background && running_ != Step::frame && tasks_->waiting()) worker_.cancel();
  if (now_us() < next_due_us(repeat, seconds.has_value())) return;
  running_ = now_us() < step_due_us(repeat) ? Step::frame : next_step();
  if (is_melts_turn()) running_ = Step::melt;
  task_generation_ = tasks_->generation();
  worker_.start(running_ == Step::frame ? compute_frame(seconds.value_or(0)) : task_for(running_),
                [this](const Failure& failure) {
                  if (running_ == Step::background) {
                    tasks_->give_up(failure);
                    if (failure.cause() == Cause::device_lost) on_failure_(failure);
                    return;
                  }
                  // Without this, a step that cannot succeed would be tried for ever.
                  gave_up_ = true;
                  if (running_ <= Step::kernel || running_ == Step::frame) {
                    fail_plan(failure);
                  } else {
                    on_failure_(failure);
                  }
                });
}

Worker::Task Measurer::task_for(Step step) {
  switch (step) {
    case Step::reference:
      return [this, plan = plan_](const Progress& progress) {
        runner_.prepare_reference(plan, progress.stop);
        return [this, plain = runner_.known_plain_time()] {
          has_reference_ = true;
          readings_->add(Series::cpu_plain, plain);
        };
      };
    case Step::check:
      return [this, plan = plan_](const Progress& progress) {
        return [this, result = std::make_shared<const ShownResult>(
                          prepare_to_show(runner_.check(plan, progress.stop)))] {
          if (result->failure && result->plan != plan_) return;
          set_result(result);
          if (result->failure) fail_plan(*result->failure);
        };
      };
    case Step::kernel: return sample(Series::kernel, first_samples);
    case Step::background: return tasks_->next(runner_);
    case Step::estimate: return estimate(plan_, [this](const Estimate& made) { readings_->estimate = made; });
    case Step::ladder_estimate:
      return estimate(make_plan(default_job_of(*unestimated_variant()), *services_),
                      [this, name = unestimated_variant()->name](const Estimate& made) {
                        readings_->ladder_estimates[name] = made;
                      });
    case Step::round_trip: return sample(Series::round_trip, further_samples);
    case Step::cpu_plain: return sample(Series::cpu_plain, first_samples);
    case Step::cpu_best: return sample(Series::cpu_best, first_samples);
    case Step::transfers: return time_transfer(untimed_transfer().value_or(Transfer::pinned));
    case Step::platforms: {
      const Platform platform = untimed_platform().value();
      return time_variant(platform, readings_->platforms);
    }
    case Step::ladder:
      return time_variant({untimed_variant()->name.c_str(), "", plan_->job.backend, untimed_variant()},
                          readings_->ladder);
    case Step::melt: return melt();
    case Step::repeat:
    case Step::frame: break;
  }
  return sample_next_in_turn();
}

void Measurer::let_melt(bool melts) {
  melts_ = melts;
  if (!melts) readings_->melt.reset();
}

// On the emulator, timing the other rungs takes long, so that waits for the first melt. Between two melts,
// there is a pause for further samples.
bool Measurer::is_melts_turn() const {
  if (!melts_ || gave_up_ || !has_output() || !readings_->result->correct()) return false;
  if (readings_->melt && melt_has_ended_) return next_step() == Step::repeat && now_us() >= next_frame_us_;
  return next_step() >= (plan_->on_gpu() ? Step::repeat : Step::ladder);
}

Worker::Task Measurer::melt() {
  next_frame_us_ = now_us() + 2 * frame_us;
  return [this, checked = readings_->result,
          before = melt_has_ended_ ? nullptr : readings_->melt](const Progress& progress) {
    return [this, frame = std::make_shared<const MeltFrame>(
                      melt_further(*checked, before.get(), *services_, progress.stop))] {
      if (melts_) readings_->melt = frame;
      melt_has_ended_ = frame->is_last();
      if (melt_has_ended_) next_frame_us_ = now_us() + 1.5e6;
    };
  };
}

Worker::Task Measurer::compute_frame(double seconds) {
  next_frame_us_ = now_us() + frame_us;
  RunRequest job = plan_->job;
  job.settings[time_setting] = seconds;
  return [this, job, of = plan_, seconds](const Progress& progress) {
    return [this, of, seconds,
            frame = std::make_shared<const ShownResult>(
                ShownResult{runner_.check(make_plan(job, *services_), progress.stop)})] {
      if (of != plan_) return;
      if (frame->failure) {
        fail_plan({frame->failure->cause(),
                   fmt::format("It fails when time is {}. {}", seconds, frame->failure->message())});
      } else {
        readings_->frame = frame;
      }
    };
  };
}

Worker::Task Measurer::sample(Series series, const Effort& effort) {
  return [this, plan = plan_, series, effort](const Progress& progress) -> Worker::Finish {
    Backend& backend = *plan->backend;
    if (series == Series::round_trip) {
      return [this, round_trip = backend.time_round_trip(*plan, effort),
              copy = backend.time_device_copy(*plan, Method::warm, effort),
              empty = backend.time_empty_launch(*plan, effort),
              peak = plan->arithmetic() > 0 ? backend.ceilings().gigaflops : 0] {
        readings_->timings.peak_gigaflops = peak;
        keep_recent(readings_->timings.empty_launch, empty);
        readings_->add(round_trip);
        keep_recent(readings_->timings.device_copy, copy);
      };
    }
    const bool on_cpu = series != Series::kernel;
    const Samples samples = on_cpu ? runner_.time_cpu(*plan, series == Series::cpu_plain ? "plain" : "best",
                                                      effort, progress.stop)
                                   : backend.time(*plan, Method::warm, effort, progress.stop);
    return [this, series, samples, on_cpu] {
      readings_->add(series, samples);
      if (on_cpu) ++cpu_runs_;
    };
  };
}

Worker::Task Measurer::sample_next_in_turn() {
  const bool window_times_kernel = now_us() - last_live_us_ < 500'000;
  const auto wanted = [&](Series series) {
    return !readings_->samples(series).empty() && (series != Series::kernel || !window_times_kernel);
  };
  while (!wanted(all_series[turn_ % all_series.size()])) ++turn_;
  const Worker::Task task = sample(all_series[turn_++ % all_series.size()], further_samples);
  return [this, task](const Progress& progress) {
    Worker::Finish finish;
    const double took_us = clock_us([&] { finish = task(progress); });
    return [this, finish, took_us] {
      finish();
      // Resting at least half the time keeps a laptop cool and quiet.
      rest_until_us_ = now_us() + std::max(took_us, readings_->frame ? moving_rest_us : shortest_rest_us);
    };
  };
}

std::optional<Platform> Measurer::untimed_platform() const {
  if (!extras_->platforms) return std::nullopt;
  for (const Platform& platform : platforms_of(plan_->job.op, services_->backends.infos())) {
    if (platform.exists() && !readings_->platforms.contains(platform.name)) return platform;
  }
  return std::nullopt;
}

const Variant* Measurer::unestimated_variant() const {
  if (plan_->job.backend != "emulator") return nullptr;
  for (const Variant* variant : variants_for(plan_->job)) {
    if (variant->spec.kind == Kind::rung && !readings_->ladder_estimates.contains(variant->name))
      return variant;
  }
  return nullptr;
}

RunRequest Measurer::default_job_of(const Variant& variant) const {
  RunRequest job = plan_->job;
  job.variant = variant.name;
  job.launch = {};
  job.transfer = Transfer::pinned;
  return job;
}

Worker::Task Measurer::estimate(PlanPtr plan, std::function<void(const Estimate&)> keep) {
  return [plan = std::move(plan), keep = std::move(keep), model = *model_](const Progress& progress) {
    Estimate made;
    const auto failure = attempt([&] {
      const auto found = estimate_of(plan, model, progress);
      if (!found) check_analyzable(*plan);
      made = found.value_or(Estimate{});
    });
    if (failure) made.cause = failure->message();
    return [keep, made] { keep(made); };
  };
}

Worker::Task Measurer::time_variant(const Platform& where, std::map<std::string, LadderEntry>& entries) {
  RunRequest job = default_job_of(where.variant != nullptr ? *where.variant : *plan_->variant);
  if (std::exchange(job.backend, where.backend) != where.backend) job.device = -1;
  return [this, job, &entries, key = std::string(where.name),
          file = where.file](const Progress& progress) mutable {
    LadderEntry entry;
    entry.failure = attempt([&] {
      if (!file.empty()) {
        const BuiltKernel built =
            services_->compiler->build({std::string(file), job.op}, job.backend != "emulator", progress.stop);
        if (!built.kernel) throw Failure(Cause::unavailable, built.findings.at(0).message);
        job.kernel = built.kernel;
        job.variant = users_variant;
      }
      const Result result = runner_.check(make_plan(job, *services_), progress.stop);
      entry.device = result.plan->backend->info().device;
      entry.processor = result.plan->backend->info().processor;
      if (result.failure) throw Failure(*result.failure);
      entry.correct = result.correct();
      entry.kernel = result.plan->backend->time(*result.plan, Method::warm, first_samples, progress.stop);
    });
    return [this, &entries, key, entry] {
      entries[key] = entry;
      if (entry.failure && entry.failure->cause() == Cause::device_lost) on_failure_(*entry.failure);
    };
  };
}

}  // namespace warpglass
