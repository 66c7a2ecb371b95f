#include "core/lab/lesson_controller.hpp"

#include "core/base/source_text.hpp"
#include "core/documents/lessons/experiment.hpp"

namespace warpglass {
namespace {

// Empty where the step shows nothing of the run.
std::string stand_in_text(const Step& step, const RunRequest& running) {
  const RunRequest wanted = step.job.job();
  if (!step.shows_live_run() && !step.layout.verdict && !step.layout_when(true).verdict) return "";
  const bool same_backend = wanted.backend == "auto" || wanted.backend == running.backend;
  if (same_backend && wanted.variant == running.variant) return "";
  return fmt::format("{} cannot run here, so this is {} on the {} back end",
                     same_backend ? wanted.variant : wanted.backend, running.variant, running.backend);
}

}  // namespace

void LessonController::open(std::shared_ptr<const Lesson> lesson, std::size_t index) {
  lesson->check_has_step(index);
  lesson_state_->lesson = std::move(lesson);
  go_to(index, false);
}

void LessonController::apply(const command::ForLessons& any) {
  std::visit(Overloaded{[&](const command::MoveInLesson& to) { move(to.direction); },
                        [&](command::CloseLesson) { close(); }},
             any);
}

void LessonController::update() {
  // The user may open another picture while a step's own is being loaded, which cancels that.
  if (!pictures_->activity()) lesson_state_->arriving = false;
}

void LessonController::move(int direction) {
  if (!lesson_state_->lesson) return;
  if (!lesson_state_->step().question.empty() && lesson_state_->revealed != (direction > 0)) {
    lesson_state_->revealed = direction > 0;
  } else if (const std::size_t index = lesson_state_->index + direction;
             index < lesson_state_->lesson->steps.size()) {
    go_to(index, direction < 0);
  }
}

void LessonController::close() {
  take_file(std::nullopt);
  ++visit_;
  *lesson_state_ = {.lesson = nullptr, .arrivals = lesson_state_->arrivals, .measured = nullptr};
}

void LessonController::go_to(std::size_t index, bool revealed) {
  *lesson_state_ = {lesson_state_->lesson, index, revealed, lesson_state_->arrivals, true, nullptr};
  notices_->dismiss();
  studies_->stop();
  const Step& step = lesson_state_->step();
  // Only the main thread may start a back end.
  for (const Figure& figure : step.figures())
    static_cast<void>(services_->backends.has(figure.job.job().backend));
  const std::string op = step.job.job().op;
  const bool needs_recording = !has_gpu() && (step.layout_when(true).tab || step.layout.tab) &&
                               std::ranges::count(recording_names(), op) != 0;
  pictures_->prepare([this, job = step.job, op, needs_recording, on_show = state_->picture,
                      visit = ++visit_](const Progress& progress) {
    Picture picture = on_show;
    std::optional<History> recorded;
    const auto failure = attempt([&] {
      if (!job.is_its_picture(picture)) picture = job.open_picture(progress);
      if (needs_recording) recorded = recorded_lab(op).history;
    });
    return [this, picture, recorded, visit, failure] {
      if (visit != visit_) return;
      lesson_state_->arriving = false;
      if (const auto problem = failure ? failure : attempt([&] { arrive(picture, recorded); }))
        notices_->error(problem->message());
    };
  });
}

void LessonController::arrive(const Picture& picture, const std::optional<History>& recorded) {
  const Step& step = lesson_state_->step();
  ChainChoice chain;
  for (const RunRequest& stage : step.job.chain())
    chain.stages.push_back({runnable_job(stage, *services_, has_gpu() ? "cuda" : "emulator")});
  chain.selected = chain.stages.size() - 1;
  const RunRequest job = chain.stages.back().job;
  if (const auto offer =
          pictures_->offer_for(picture, picture.image.size(), services_->backends.get(job.backend)))
    throw Failure(Cause::out_of_memory, offer->reason);
  requests_->set_chain(std::move(chain), picture);
  lesson_state_->stand_in = stand_in_text(step, job);
  ++lesson_state_->arrivals;
  if (recorded) studies_->adopt(*recorded);
  take_file(step.file);
  start_studies(step);
}

void LessonController::take_file(const std::optional<StepFile>& file) {
  const auto& draft = state_->editor.draft;
  const bool is_own = draft && !draft->unsaved && draft->file.text == own_text_;
  if (!file) {
    if (is_own) editor_->apply(command::CloseKernel{});
    return;
  }
  const bool is_open = is_own && own_text_ == file->text && draft->op == file->op;
  // A lecturer who has run it in one step need not run it in the next.
  const bool runs = file->is_example || (is_open && state_->editor.run_text == file->text);
  if (!is_open) editor_->open_text(own_text_ = file->text, file->op);
  if (runs && !(is_open && state_->program.is_open)) editor_->run();
}

void LessonController::start_studies(const Step& step) {
  const Setup setup = state_->setup();
  studies_->choose_source(nullptr, true);
  studies_->inspect(step.pixel);
  if (step.shows(Tab::step)) {
    StepRequest request{.pixel = step.pixel};
    const std::string_view source = state_->plan->variant->source();
    if (const std::size_t mark = step.marks.empty() ? nowhere : source.find(step.marks[0]); mark != nowhere)
      request.line = line_at(source, mark);
    studies_->open_block(request);
  }
  if (step.shows(Tab::sweep) && !state_->studies.sweep_of(setup)) studies_->start_sweep();
  if (step.shows(Tab::scaling) && !state_->studies.scaling_of(setup)) studies_->start_scaling();
}

Worker::Task LessonController::next(Runner& runner) {
  if (!wants_figures()) return studies_->next(runner);
  return [this, lesson = lesson_state_->lesson, index = lesson_state_->index, picture = state_->picture,
          visit = visit_](const Progress& progress) {
    return [this, visit,
            measured = measure_figures(lesson->steps[index].figures(), lesson->recorded, *services_, picture,
                                       progress)] {
      if (visit == visit_) lesson_state_->measured = std::make_shared<const Measured>(measured);
    };
  };
}

void LessonController::give_up(const Failure& failure) {
  if (wants_figures())
    lesson_state_->measured = std::make_shared<const Measured>(Measured{.problem = failure.message()});
  studies_->give_up(failure);
}

}  // namespace warpglass
