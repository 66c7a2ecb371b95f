#include "core/lab/rehearsal.hpp"

#include <thread>

#include "core/text.hpp"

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

std::string fault_in(const Snapshot& lab) {
  if (lab.notice && lab.notice->is_error) return lab.notice->text;
  const Step& step = lab.lectern.step();
  if (std::string fault = fault_in_outcome(*lab.result(), step.outcome); !fault.empty()) return fault;
  const Size size = lab.plan->inspected_size();
  if (const auto& pixel = step.pixel; pixel && (pixel->x >= size.width || pixel->y >= size.height))
    return fmt::format("The highlighted pixel lies outside the picture, which is {}.", size_text(size));
  for (const auto& failure :
       {lab.studies.trace.failure, lab.studies.why.failure, lab.studies.inspection.failure}) {
    if (failure) return failure->message();
  }
  if (step.shows(Tab::inspect)) {
    if (const auto failure = attempt([&] { check_examinable(*lab.plan); })) return failure->message();
  }
  const Measured& measured = *lab.lectern.measured;
  if (!measured.trouble.empty()) return measured.trouble;
  for (const Quantity& quantity : step.quantities()) {
    if (!value_of(quantity, measured)) return "A ratio divides by zero.";
  }
  return "";
}

}  // namespace

Rehearsal::Rehearsal(const Backends& backends)
    : lab_(backends, open_picture(Pattern::flat, Size{1, 1}), {}) {}

void Rehearsal::settle() {
  for (lab_.update(); !lab_.settled(); lab_.update()) {
    lab_.dispatch();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

std::string Rehearsal::give(const std::string& lesson, std::size_t step) {
  lab_.send(command::SetExtras{});
  lab_.send(command::OpenLesson{lesson, step});
  settle();
  if (!state().lectern.lesson) return fault_in(state());
  for (const bool revealed : {false, true}) {
    const auto tab = state().lectern.step().scenery_when(revealed).tab;
    lab_.send(command::SetExtras{tab ? extras_for(*tab) : Extras{}});
    settle();
  }
  return fault_in(state());
}

bool Rehearsal::shows_recording() const {
  const Lectern& lectern = state().lectern;
  if (!lectern.lesson) return false;
  const Studies& studies = state().studies;
  const auto recorded = [&](Tab tab, const auto& entry) {
    return lectern.step().shows(tab) && entry && entry->setup.recorded;
  };
  if (lectern.step().shows(Tab::ladder) && !state().ladder_for_emulator().empty()) return true;
  return (lectern.measured && lectern.measured->recorded) || recorded(Tab::replay, studies.trace.answer) ||
         recorded(Tab::why, studies.why.answer) || recorded(Tab::sweep, studies.sweep_of(state().setup())) ||
         recorded(Tab::scaling, studies.scaling_of(state().setup()));
}

}  // namespace warpglass
