
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/wiring.hpp"
#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/documents/lessons/catalogue.hpp"
#include "core/lab/lesson_verifier.hpp"

namespace warpglass::cli {
namespace {

using Lessons = std::vector<std::shared_ptr<const Lesson>>;

Json lesson_json(const Lesson& lesson) {
  return {{"name", lesson.name}, {"title", lesson.title}, {"steps", lesson.steps.size()}};
}

ExitStatus list(const Lessons& lessons, bool as_json) {
  Json document;
  for (const auto& lesson : lessons) {
    document["lessons"].push_back(lesson_json(*lesson));
    if (!as_json)
      fmt::print("{:<16} {}, {}\n", printable(lesson->name), lesson->title,
                 counted(static_cast<double>(lesson->steps.size()), "step"));
  }
  if (as_json) print_json(document);
  return right;
}

std::string step_text(const Step& step, const Measured& measured) {
  std::vector<std::string> lines;
  lines.reserve(step.text.size());
  for (const Paragraph& paragraph : step.text) lines.push_back(plain_text(paragraph, measured));
  if (!step.question.empty()) lines.push_back("Predict: " + plain_text(step.question, measured));
  for (const Paragraph& paragraph : step.answer) lines.push_back(plain_text(paragraph, measured));
  for (const Bar& bar : step.bars)
    lines.push_back(fmt::format("  {:>10}  {}", text_of(bar.quantity, measured), bar.label));
  for (const Listing& listing : step.code) lines.push_back(listing.title + "\n" + listing.text);
  for (const ExerciseTitle& exercise : step.exercises)
    lines.push_back(fmt::format("Exercise: {} ({})", exercise.title, printable(exercise.name)));
  if (!measured.label.empty()) lines.push_back("(" + measured.label + ".)");
  return joined(lines, "\n");
}

// Adds each step's verdict and words to the lesson's entry. Returns whether all of them work.
bool verify_lesson(const Lesson& lesson, LessonVerifier& verifier, const Arguments& args, Json& entry) {
  bool whole = true;
  for (std::size_t index = 0; const Step& step : lesson.steps) {
    const std::string fault = verifier.give(lesson.name, index++);
    const auto& found = verifier.state().lesson_state.measured;
    const Measured measured = found ? *found : Measured{};
    const std::string text = step_text(step, measured);
    const bool recorded = verifier.shows_recording();
    const std::string& stand_in = verifier.state().lesson_state.stand_in;
    whole = whole && fault.empty();
    entry["results"].push_back({{"title", step.title},
                                {"line", step.line},
                                {"ok", fault.empty()},
                                {"reason", text_json(fault)},
                                {"text", text},
                                {"recorded", recorded},
                                {"estimated", measured.estimated},
                                {"stand_in", text_json(stand_in)}});
    if (!fault.empty())
      say(fmt::format("\"{}\", line {}: step {} is broken. {}", printable(lesson.name), step.line, index,
                      fault));
    if (args.json) continue;
    if (args.verify) {
      const char* unless_recorded = measured.estimated ? " (estimated times)" : "";
      fmt::print("{:<7}{} {}: {}{}{}\n", fault.empty() ? "ok" : "BROKEN", printable(lesson.name), index,
                 step.title, recorded ? " (recorded times)" : unless_recorded,
                 stand_in.empty() ? "" : " (" + stand_in + ")");
    } else {
      fmt::print("{}. {}\n\n{}\n\n", index, step.title, text);
    }
    std::fflush(stdout);
  }
  return whole;
}

ExitStatus verify_lessons(const Lessons& lessons, const Arguments& args) {
  const Services services = make_services();
  LessonVerifier verifier(services);
  Json document;
  ExitStatus status = right;
  for (const auto& lesson : lessons) {
    if (!verify_lesson(*lesson, verifier, args, document["lessons"].emplace_back(lesson_json(*lesson))))
      status = wrong;
  }
  if (args.json) print_json(document);
  return status;
}

ExitStatus record(const Lessons& lessons, const std::string& folder) {
  const Services services = make_services();
  const std::string device = services.backends.get("cuda").info().device;
  for (const auto& lesson : lessons) {
    // One run for the whole lesson, so that a figure is the same in every step that quotes it.
    std::vector<Figure> times;
    for (const Step& step : lesson->steps)
      std::ranges::copy_if(step.figures(), std::back_inserter(times), &Figure::timed);
    const Measured measured = measure_figures(times, {}, services, {}, {});
    if (!measured.problem.empty())
      fail(Cause::unavailable, "Cannot record {}. {}", printable(lesson->name), measured.problem);
    const std::string path = path_in(folder, figures_file_name(*lesson));
    write_file(path, [&](OutputFile& file) {
      file.write(recorded_figures_text({device, today(), measured.values}));
    });
    say("saved " + printable(path));
  }
  return right;
}

}  // namespace

ExitStatus lesson_command(const Arguments& args, gui::FrameObserver* observer) {
  register_ports();
  const Lessons lessons =
      args.lesson.empty() ? built_in_lessons() : Lessons{open_lesson(args.lesson, args.output.empty())};
  if (args.list) return list(lessons, args.json);
  if (args.verify) return verify_lessons(lessons, args);
  if (!args.output.empty()) return record(lessons, args.output);
  if (args.lesson.empty()) return list(lessons, args.json);
  lessons[0]->check_has_step(args.step - 1);
  return window_command(args, observer, [&] { return verify_lessons(lessons, args); });
}

}  // namespace warpglass::cli
