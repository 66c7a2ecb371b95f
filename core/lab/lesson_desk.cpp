#include "core/lab/lesson_desk.hpp"

#include "core/lessons/experiment.hpp"

namespace warpglass {
namespace {

// Empty where the step shows nothing of the run.
std::string stand_in_text(const Step& step, const Job& running) {
  const Job wanted = step.job.job();
  if (!step.shows_live_run() && !step.scenery.verdict && !step.scenery_when(true).verdict) return "";
  const bool same_backend = wanted.backend == "auto" || wanted.backend == running.backend;
  if (same_backend && wanted.variant == running.variant) return "";
  return fmt::format("{} cannot run here, so this is {} on the {} back end",
                     same_backend ? wanted.variant : wanted.backend, running.variant, running.backend);
}

}  // namespace

void LessonDesk::open(std::shared_ptr<const Lesson> lesson, std::size_t index) {
  lesson->check_has_step(index);
  lectern_->lesson = std::move(lesson);
  state_->paused = false;
  go_to(index, false);
}

void LessonDesk::move(int direction) {
  if (!lectern_->lesson) return;
  if (!lectern_->step().question.empty() && lectern_->revealed != (direction > 0)) {
    lectern_->revealed = direction > 0;
  } else if (const std::size_t index = lectern_->index + direction; index < lectern_->lesson->steps.size()) {
    go_to(index, direction < 0);
  }
}

void LessonDesk::close() {
  ++visit_;
  *lectern_ = {.lesson = nullptr, .arrivals = lectern_->arrivals, .measured = nullptr};
}

void LessonDesk::go_to(std::size_t index, bool revealed) {
  *lectern_ = {lectern_->lesson, index, revealed, lectern_->arrivals, true, nullptr};
  state_->notice.reset();
  studies_->stop();
  const Step& step = lectern_->step();
  // Only the main thread may start a back end.
  for (const Figure& figure : step.figures()) static_cast<void>(backends_->has(figure.job.job().backend));
  const std::string op = step.job.job().op;
  const bool needs_recording = !has_gpu() && (step.scenery_when(true).tab || step.scenery.tab) &&
                               std::ranges::count(recording_names(), op) != 0;
  pictures_->prepare([this, job = step.job, op, needs_recording, on_show = state_->picture,
                      visit = ++visit_](const Progress& progress) {
    Picture picture = on_show;
    std::optional<Notebook> recorded;
    const auto failure = attempt([&] {
      if (!job.is_its_picture(picture)) picture = job.open_picture(progress);
      if (needs_recording) recorded = recorded_lab(op).notebook;
    });
    return [this, picture, recorded, visit, failure] {
      if (visit != visit_) return;
      lectern_->arriving = false;
      if (const auto trouble = failure ? failure : attempt([&] { arrive(picture, recorded); }))
        state_->notify(true, trouble->message());
    };
  });
}

void LessonDesk::arrive(const Picture& picture, const std::optional<Notebook>& recorded) {
  const Step& step = lectern_->step();
  const Job job = runnable_job(step.job.job(), *backends_, has_gpu() ? "cuda" : "emulator");
  if (const auto offer = pictures_->offer_for(picture, picture.image.size(), backends_->get(job.backend)))
    throw Failure(Cause::out_of_memory, offer->reason);
  set_job_(job, picture);
  lectern_->stand_in = stand_in_text(step, job);
  ++lectern_->arrivals;
  if (recorded) studies_->adopt(*recorded);
  start_studies(step);
}

void LessonDesk::start_studies(const Step& step) {
  const Setup setup = state_->setup();
  studies_->choose_source(nullptr, true);
  studies_->inspect(step.pixel);
  if (step.shows(Tab::sweep) && !state_->studies.sweep_of(setup)) studies_->start_sweep();
  if (step.shows(Tab::scaling) && !state_->studies.scaling_of(setup)) studies_->start_scaling();
}

Worker::Task LessonDesk::next(Runner& runner) {
  if (!wants_figures()) return studies_->next(runner);
  return [this, lesson = lectern_->lesson, index = lectern_->index, picture = state_->picture,
          visit = visit_](const Progress& progress) {
    return [this, visit,
            measured = measure_figures(lesson->steps[index].figures(), lesson->recorded, *backends_, picture,
                                       progress)] {
      if (visit == visit_) lectern_->measured = std::make_shared<const Measured>(measured);
    };
  };
}

void LessonDesk::give_up(const Failure& failure) {
  if (wants_figures())
    lectern_->measured = std::make_shared<const Measured>(Measured{.trouble = failure.message()});
  studies_->give_up(failure);
}

}  // namespace warpglass
