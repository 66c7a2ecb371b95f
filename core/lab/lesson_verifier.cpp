#include "core/lab/lesson_verifier.hpp"

#include "core/base/environment.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

std::string fault_in_outcome(const Result& result, Outcome expected) {
  if (result.failure) return expected == Outcome::refused ? "" : result.failure->message();
  if (expected == Outcome::refused) return "The launch should be refused, and it ran.";
  if (result.correct())
    return expected == Outcome::wrong ? "The result should be wrong, and it is right." : "";
  return expected == Outcome::wrong
             ? ""
             : "The result is wrong. " + verdict_text(result.verdict, *result.plan->operation);
}

std::string fault_in_exercises(const Step& step) {
  for (const ExerciseTitle& exercise : step.exercises) {
    const bool is_built_in =
        std::ranges::count(built_in_exercises(), exercise.name, &ExerciseTitle::name) != 0;
    if (is_built_in) continue;
    if (const auto failure = attempt([&] { open_exercise(exercise.name); })) return failure->message();
  }
  return "";
}

std::string fault_in(const Snapshot& lab) {
  if (lab.notice && lab.notice->is_error) return lab.notice->text;
  const Step& step = lab.lesson_state.step();
  if (step.file) {
    const Review* review = lab.editor.review.get();
    if (review == nullptr) return "Its file was not checked.";
    const bool passes = review->grade() == Grade::pass;
    if (passes && step.outcome != Outcome::right) return "Its file should fail, and it passes.";
    if (!passes && (step.outcome == Outcome::right || review->grade() == Grade::unchecked))
      return review->findings.at(0).message;
  } else if (std::string fault = fault_in_outcome(*lab.result(), step.outcome); !fault.empty()) {
    return fault;
  }
  if (std::string fault = fault_in_exercises(step); !fault.empty()) return fault;
  const Size size = lab.plan->inspected_size();
  if (const auto& pixel = step.pixel; pixel && (pixel->x >= size.width || pixel->y >= size.height))
    return fmt::format("The highlighted pixel lies outside the picture, which is {}.", size_text(size));
  for (const auto& failure :
       {lab.studies.trace.failure, lab.studies.why.failure, lab.studies.inspection.failure,
        lab.studies.steps.failure, lab.studies.code.failure}) {
    if (failure) return failure->message();
  }
  if (step.shows(Tab::inspect)) {
    if (const auto failure = attempt([&] { check_analyzable(*lab.plan); })) return failure->message();
  }
  const Measured& measured = *lab.lesson_state.measured;
  if (!measured.problem.empty()) return measured.problem;
  for (const Quantity& quantity : step.quantities()) {
    if (!value_of(quantity, measured)) return "A ratio divides by zero.";
  }
  return "";
}

}  // namespace

LessonVerifier::LessonVerifier(const Services& services)
    : lab_(services, open_picture(Pattern::flat, Size{1, 1}), {}) {}

void LessonVerifier::settle() {
  for (lab_.update(); !lab_.settled(); lab_.update()) {
    lab_.dispatch();
    sleep_us(1000);
  }
}

std::string LessonVerifier::give(const std::string& lesson, std::size_t step) {
  lab_.send(command::SetExtras{});
  lab_.send(command::OpenLesson{lesson, step});
  lab_.send(command::SetPaused{true});
  settle();
  if (!state().lesson_state.lesson) return fault_in(state());
  if (const auto& file = state().lesson_state.step().file; file && state().editor.run_text != file->text)
    lab_.send(command::RunKernel{});
  for (const bool revealed : {false, true}) {
    const auto tab = state().lesson_state.step().layout_when(revealed).tab;
    lab_.send(command::SetExtras{tab ? extras_for(*tab) : Extras{}});
    settle();
  }
  return fault_in(state());
}

bool LessonVerifier::shows_recording() const {
  const LessonState& lesson_state = state().lesson_state;
  if (!lesson_state.lesson) return false;
  const Studies& studies = state().studies;
  const auto recorded = [&](Tab tab, const auto& entry) {
    return lesson_state.step().shows(tab) && entry && entry->setup.recorded;
  };
  if (lesson_state.step().shows(Tab::ladder) && !state().ladder_for_emulator().empty()) return true;
  return (lesson_state.measured && lesson_state.measured->recorded) ||
         recorded(Tab::replay, studies.trace.answer) || recorded(Tab::why, studies.why.answer) ||
         recorded(Tab::sweep, studies.sweep_of(state().setup())) ||
         recorded(Tab::scaling, studies.scaling_of(state().setup()));
}

}  // namespace warpglass
