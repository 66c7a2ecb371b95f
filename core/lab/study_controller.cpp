#include "core/lab/study_controller.hpp"

#include <algorithm>

namespace warpglass {
namespace {

constexpr std::size_t most_traces = 24;
// Long enough that waiting for a frame between steps costs little, and short enough to watch it fill.
constexpr double step_us = 60'000;

// Removes any other that this process made of the same thing.
template <class Entry>
void supersede(Kept<Entry>& list, const Entry& entry) {
  std::erase_if(list, [&](const auto& old) {
    return old.get() != &entry && !old->setup.recorded && old->setup.same_launch(entry.setup) &&
           old->setup.device == entry.setup.device;
  });
}

template <class Entry>
const Entry* put(Kept<Entry>& list, Entry entry) {
  return list.emplace_back(std::make_shared<const Entry>(std::move(entry))).get();
}

// A number by which to recognise a measurement when it is read back from a file.
double figure_of(const Pin& pin) { return pin.times.kernel; }
double figure_of(const Trace& trace) { return trace.span_ns(); }
double figure_of(const PerformanceReport& why) { return why.kernel_us; }
double figure_of(const Sweep& sweep) { return sweep.points.empty() ? 0 : sweep.points[0].median_us; }
double figure_of(const Scaling& scaling) {
  return scaling.points.empty() ? 0 : scaling.points[0].times.cpu_plain + scaling.points[0].times.kernel;
}

template <class Entry>
void put_shown(Kept<Entry>& list, const Study<Entry>& study, bool replacing) {
  if (!study.answer || std::ranges::find(list, study.answer) != list.end()) return;
  if (replacing) supersede(list, *study.answer);
  list.push_back(study.answer);
}

template <class Entry>
void drop_unfinished(Kept<Entry>& list, const Entry*& running) {
  std::erase_if(list, [&](const auto& entry) { return entry.get() == running && entry->done() == 0; });
  running = nullptr;
}

}  // namespace

void StudyController::apply(const command::ForStudies& any) {
  std::visit(Overloaded{[&](command::StudyAction action) { act(action); },
                        [&](const command::ChooseSource& choose) {
                          choose_source(choose.model, choose.prefer_kept);
                        },
                        [&](const command::Inspect& at) { inspect(at.pixel); },
                        [&](const command::OpenBlock& open) { open_block(open.request); },
                        [&](const command::ChooseCode& choice) { choose_code(choice); },
                        [&](const command::RemoveEntry& which) { remove(which.entry); }},
             any);
}

void StudyController::act(command::StudyAction action) {
  using command::StudyAction;
  switch (action) {
    case StudyAction::start_sweep: start_sweep(); break;
    case StudyAction::start_scaling: start_scaling(); break;
    case StudyAction::stop_study: stop(); break;
    case StudyAction::pin_result: pin_result(); break;
    case StudyAction::keep_trace: keep_trace(); break;
  }
}

// A sweep or a scaling goes on behind any tab. The other studies are only for the tab that shows them.
void StudyController::extras_changed() {
  if (!studies_->sweeping && !studies_->scaling) ++generation_;
}

void StudyController::plan_changed() {
  const Plan& plan = *state_->plan;
  if (studied_ && (!studied_->same_problem(plan) || studied_->variant != plan.variant ||
                   studied_->backend != plan.backend))
    stop();
  studies_->inspection = {};
  inspected_.reset();
  // The same kernel keeps its block, so that one can watch it change with the launch.
  if (const std::string variant = plan.job.op + " " + plan.job.variant;
      std::exchange(stepped_variant_, variant) != variant) {
    studies_->step_request = {};
    studies_->code_launch.reset();
    if (std::ranges::count(variants_for(plan.job), studies_->compared_variant, &Variant::name) == 0)
      studies_->compared_variant.clear();
  }
  studies_->steps = {};
  studies_->code = studies_->compared_code = {};
  look_in_history();
}

void StudyController::open_block(StepRequest request) {
  if (!studies_->sweeping && !studies_->scaling) ++generation_;
  studies_->step_request = std::move(request);
  studies_->steps = {};
}

void StudyController::choose_code(const command::ChooseCode& choice) {
  if (!studies_->sweeping && !studies_->scaling) ++generation_;
  if (std::exchange(studies_->code_launch, choice.launch) != choice.launch) studies_->code = {};
  studies_->compared_variant = choice.compared_variant;
  studies_->compared_code = {};
}

void StudyController::look_in_history() {
  studies_->trace = {};
  studies_->why = {};
  unestimated_.reset();
  if (!studies_->prefer_kept) return;
  const Setup current = state_->setup();
  const auto matches = [&](const Setup& other) { return other.same_launch(current); };
  studies_->trace.answer = newest(studies_->history.traces, matches);
  studies_->why.answer = newest(studies_->history.reports, matches);
  if (studies_->why.answer && studies_->why.answer->estimate.terms.empty())
    unestimated_ = std::exchange(studies_->why.answer, nullptr);
}

void StudyController::choose_source(const GpuModel* model, bool prefer_kept) {
  ++generation_;
  if (std::exchange(studies_->model, model) != model) studies_->code = studies_->compared_code = {};
  studies_->prefer_kept = prefer_kept;
  look_in_history();
}

void StudyController::start_sweep() {
  Sweep sweep = warpglass::start_sweep(*state_->plan);
  stop();
  sweep.setup.picture = state_->picture.name();
  sweep_ = put(studies_->history.sweeps, std::move(sweep));
  studies_->sweeping = true;
  studied_ = state_->plan;
  studied_model_ = studies_->model;
}

void StudyController::start_scaling() {
  Scaling scaling = warpglass::start_scaling(*state_->plan);
  stop();
  scaling.setup.picture = state_->picture.name();
  scaling_ = put(studies_->history.scalings, std::move(scaling));
  studies_->scaling = true;
  studied_ = state_->plan;
  studied_model_ = studies_->model;
}

void StudyController::stop() {
  ++generation_;
  drop_unfinished(studies_->history.sweeps, sweep_);
  drop_unfinished(studies_->history.scalings, scaling_);
  studies_->sweeping = studies_->scaling = false;
  studied_.reset();
}

void StudyController::pin_result() {
  const Result* result = state_->result();
  const Timings& timings = state_->readings.timings;
  if (result == nullptr || result->failure || timings.kernel.empty())
    fail(Cause::bad_request, "There is no timed result to pin yet.");
  studies_->history.pins.push_back(
      std::make_shared<const Pin>(pin_of(*result, timings, state_->picture.name())));
}

void StudyController::keep_trace() {
  if (!studies_->trace.answer) fail(Cause::bad_request, "There is no replay to keep yet.");
  Kept<Trace>& traces = studies_->history.traces;
  if (traces.size() >= most_traces)
    fail(Cause::bad_request, "The history holds {} replays, which is the most. Remove one first.",
         most_traces);
  put_shown(traces, studies_->trace, true);
  put_shown(studies_->history.reports, studies_->why, true);
}

void StudyController::remove(const void* entry) {
  if (entry == sweep_ || entry == scaling_) stop();
  History::for_each_list([&](auto list) {
    std::erase_if(studies_->history.*list, [&](const auto& kept) { return kept.get() == entry; });
  });
}

void StudyController::bring_to_front(const void* entry) {
  History::for_each_list([&](auto list) {
    if constexpr (!std::is_same_v<decltype(list), decltype(&History::pins)>)
      std::ranges::stable_partition(studies_->history.*list,
                                    [&](const auto& kept) { return kept.get() != entry; });
  });
  choose_source(studies_->model, true);
}

void StudyController::adopt(const History& opened) {
  stop();
  History::for_each_list([&](auto list) {
    auto& own = studies_->history.*list;
    std::erase_if(own, [](const auto& entry) { return entry->setup.recorded; });
    std::multimap<double, const Setup*> measured_here;
    for (const auto& mine : own) measured_here.emplace(figure_of(*mine), &mine->setup);
    for (const auto& entry : opened.*list) {
      const auto [first, last] = measured_here.equal_range(figure_of(*entry));
      const bool known = std::any_of(first, last, [&](const auto& mine) {
        return mine.second->same_launch(entry->setup) && mine.second->device == entry->setup.device;
      });
      if (!known) own.push_back(entry);
    }
  });
  choose_source(studies_->model, true);
}

History StudyController::history_to_save() const {
  History history = studies_->history;
  put_shown(history.traces, studies_->trace, false);
  put_shown(history.reports, studies_->why, false);
  return history;
}

StudyController::TaskKind StudyController::next_task() const {
  const Extras& shown = state_->extras;
  if (shown.inspector && pixel_ && pixel_ != inspected_) return TaskKind::inspection;
  if (shown.replay && studies_->trace.pending()) return TaskKind::trace;
  if (shown.why && studies_->why.pending()) return TaskKind::why;
  if (shown.steps && studies_->steps.pending()) return TaskKind::steps;
  if (shown.code && studies_->code.pending()) return TaskKind::code;
  if (shown.code && !studies_->compared_variant.empty() && studies_->compared_code.pending())
    return TaskKind::compared_code;
  if (sweep_ != nullptr) return TaskKind::sweep;
  if (scaling_ != nullptr) return TaskKind::scaling;
  return analyzer_in_use_ != nullptr && (!shown.inspector || analyzer_in_use_.get() != state_->plan->analyzer)
             ? TaskKind::forget
             : TaskKind::none;
}

bool StudyController::waiting() const { return next_task() != TaskKind::none; }

void StudyController::give_up(const Failure& failure) {
  stop();
  analyzer_in_use_ = nullptr;
  if (failure.cause() != Cause::device_lost) notices_->error(failure.message());
}

template <class Answer>
Worker::Task StudyController::answer(Study<Answer>& study, std::function<Answer(const Progress&)> work) {
  // A user's kernel owns its analyzer, so the kernel is kept alive too.
  analyzer_in_use_ = std::shared_ptr<LaunchAnalyzer>(state_->plan->job.kernel, state_->plan->analyzer);
  return [&study, work = std::move(work)](const Progress& progress) {
    Study<Answer> found;
    found.failure = attempt([&] { found.answer = std::make_shared<const Answer>(work(progress)); });
    if (found.failure && found.failure->cause() == Cause::device_lost) throw Failure(*found.failure);
    return [&study, found] { study = found; };
  };
}

template <class Entry>
Worker::Task StudyController::continue_with(Kept<Entry>& list, const Entry*& running, bool& flag,
                                            std::function<void(Entry&, const Progress&)> step) {
  return [this, &list, &running, &flag, before = *running, step = std::move(step)](const Progress& progress) {
    auto entry = std::make_shared<Entry>(before);
    for (const double until = now_us() + step_us; entry->done() < entry->points.size() && now_us() < until;)
      step(*entry, progress);
    return [this, &list, &running, &flag, entry] {
      if (!flag) return;
      *std::ranges::find(list, running, [](const auto& kept) { return kept.get(); }) = entry;
      running = entry.get();
      if (entry->done() < entry->points.size()) return;
      supersede(list, *entry);
      stop();
    };
  };
}

Worker::Task StudyController::list_code_task(Study<CodeListing>& study, PlanPtr plan,
                                             std::optional<std::size_t> launch) {
  return answer<CodeListing>(
      study, [plan = std::move(plan), launch, model = studies_->model](const Progress& progress) {
        check_analyzable(*plan);
        return plan->analyzer->code(*plan, gpu_for(*plan, model), launch, progress);
      });
}

Worker::Task StudyController::explain_task() {
  const Worker::Task task = answer<PerformanceReport>(
      studies_->why, [plan = state_->plan, model = studies_->model, name = state_->picture.name(),
                      kept = unestimated_](const Progress& progress) {
        if (!kept) {
          PerformanceReport why = explain(plan, model, usual_accesses, progress);
          why.setup.picture = name;
          return why;
        }
        const auto like =
            std::ranges::find(gpu_models(), kept->gpu.multiprocessors, &GpuModel::multiprocessors);
        PerformanceReport why = *kept;
        // Its own figures are still shown if the launch cannot be run here.
        attempt([&] {
          why.estimate = explain(plan, like != gpu_models().end() ? &*like : gpu_models().data(),
                                 usual_accesses, progress)
                             .estimate;
        });
        return why;
      });
  return [this, task, kept = unestimated_](const Progress& progress) {
    return [this, kept, finish = task(progress)] {
      finish();
      if (kept && studies_->why.answer)
        std::ranges::replace(studies_->history.reports, kept, studies_->why.answer);
    };
  };
}

Worker::Task StudyController::next(Runner& runner) {
  const PlanPtr plan = state_->plan;
  const GpuModel* model = studies_->model;
  const Picture picture = state_->picture;
  switch (next_task()) {
    case TaskKind::inspection: {
      const Worker::Task task =
          answer<Inspection>(studies_->inspection, [plan, pixel = *pixel_](const Progress& progress) {
            check_analyzable(*plan);
            return plan->analyzer->inspect(*plan, pixel, progress);
          });
      return [this, task, pixel = pixel_](const Progress& progress) {
        return [this, pixel, finish = task(progress)] {
          finish();
          inspected_ = pixel;
        };
      };
    }
    case TaskKind::trace:
      return answer<Trace>(studies_->trace, [=](const Progress& progress) {
        Trace trace = trace_of(plan, model, true, progress);
        trace.setup.picture = picture.name();
        return trace;
      });
    case TaskKind::why: return explain_task();
    case TaskKind::steps:
      return answer<StepRecord>(
          studies_->steps, [this, plan, &runner, request = studies_->step_request](const Progress& progress) {
            return block_recorder_.record(*plan, request, runner.services(), progress);
          });
    case TaskKind::code: return list_code_task(studies_->code, plan, studies_->code_launch);
    case TaskKind::compared_code: {
      RunRequest job = plan->job;
      job.variant = studies_->compared_variant;
      job.launch = {};
      return list_code_task(studies_->compared_code, make_plan(job, runner.services()), std::nullopt);
    }
    case TaskKind::sweep:
      return continue_with<Sweep>(
          studies_->history.sweeps, sweep_, studies_->sweeping,
          [&runner, from = studied_, model = studied_model_](Sweep& sweep, const Progress& progress) {
            measure_point(sweep, sweep.done(), *from, runner, sweep_effort, model, progress.stop);
          });
    case TaskKind::scaling:
      return continue_with<Scaling>(studies_->history.scalings, scaling_, studies_->scaling,
                                    [&runner, picture, from = studied_, model = studied_model_](
                                        Scaling& scaling, const Progress& progress) {
                                      measure_size(scaling, scaling.done(), *from, picture, runner.services(),
                                                   model, progress.stop);
                                    });
    case TaskKind::forget:
    case TaskKind::none: break;
  }
  return [this, analyzer = analyzer_in_use_](const Progress& /*progress*/) {
    analyzer->forget();
    return [this] { analyzer_in_use_ = nullptr; };
  };
}

}  // namespace warpglass
