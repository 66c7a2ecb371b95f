#include "app/cli/check_report.hpp"
#include "app/cli/commands.hpp"
#include "app/wiring.hpp"
#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/documents/exercises/exercise_catalogue.hpp"
#include "core/run/grading/kernel_file.hpp"

namespace warpglass::cli {
namespace {

ExitStatus list_exercises(const Arguments& args) {
  Json document{{"exercises", Json::array()}};
  for (const auto& [name, title] :
       args.exercise.empty() ? built_in_exercises() : std::vector{find_exercise(args.exercise)}) {
    document["exercises"].push_back({{"name", name}, {"title", title}});
    if (!args.json) fmt::print("{:<20}{}\n", printable(name), title);
  }
  if (args.json) print_json(document);
  return right;
}

// The teacher's own files, each with whether it has to pass.
std::vector<std::pair<KernelSource, bool>> trials_of(const Exercise& exercise) {
  if (!exercise.name.starts_with('/')) return {{{.text = exercise.starter, .name = "starter.cu"}, false}};
  std::vector<std::pair<KernelSource, bool>> trials;
  std::vector<std::string> names = names_in_folder(exercise.name);
  std::ranges::sort(names);
  for (const std::string& name : names) {
    const bool is_solution = name.starts_with("solution");
    if (is_kernel_name(name) && (is_solution || name.starts_with("starter.") || name.starts_with("mistake")))
      trials.emplace_back(source_of_file(path_in(exercise.name, name), ""), is_solution);
  }
  return trials;
}

const char* outcome_words(Grade grade) {
  if (grade == Grade::pass) return "passes";
  return grade == Grade::fail ? "fails" : "is unchecked";
}

void say_broken(const KernelSource& source, bool must_pass, const Review& review, const std::string& first) {
  const int line = first.empty() ? 0 : review.findings[0].line;
  say(fmt::format("\"{}\"{}: it should {}. {}", printable(source.name),
                  line != 0 ? fmt::format(", line {}", line) : "", must_pass ? "pass" : "compile and fail",
                  first.empty() ? "It passes." : first));
}

ExitStatus verify_exercise(const std::string& name, const Services& services, bool as_json, Json& entry) {
  const auto exercise = open_exercise(name, true);
  entry = {{"name", exercise->name},
           {"title", exercise->title},
           {"cases", exercise->cases.size()},
           {"points", exercise->points()},
           {"files", Json::array()}};
  if (!as_json)
    fmt::print("{}: {}, {:g} points\n", exercise->title,
               counted(static_cast<double>(exercise->cases.size()), "case"), exercise->points());
  const bool on_gpu = services.backends.has("cuda");
  ExitStatus status = right;
  for (auto [source, must_pass] : trials_of(*exercise)) {
    source.op = exercise_name;
    source.exercise = exercise;
    const BuiltKernel built = services.compiler->build(source, on_gpu, {});
    const Review review = grade_submission(built, *exercise, on_gpu, services, {}).review;
    const Grade grade = review.grade();
    const bool is_as_meant = built.kernel && grade == (must_pass ? Grade::pass : Grade::fail);
    const std::string first =
        grade == Grade::pass || review.findings.empty()
            ? ""
            : fmt::format("{}: {}", review.findings[0].kind_name(), review.findings[0].message);
    entry["files"].push_back({{"file", file_name(source.name)},
                              {"verdict", grade_name(grade)},
                              {"ok", is_as_meant},
                              {"finding", text_json(first)}});
    if (!as_json)
      fmt::print("  {:<7}{} {}.{}\n", is_as_meant ? "ok" : "BROKEN", printable(file_name(source.name)),
                 outcome_words(grade), first.empty() ? "" : " " + first);
    if (is_as_meant) continue;
    status = std::max(status, grade == Grade::unchecked ? backend_failed : wrong);
    say_broken(source, must_pass, review, first);
  }
  return status;
}

ExitStatus verify_exercises(const Arguments& args) {
  const Services services = make_services();
  Json document;
  ExitStatus status = right;
  for (const ExerciseTitle& each :
       args.exercise.empty() ? built_in_exercises() : std::vector<ExerciseTitle>{{args.exercise, ""}})
    status = std::max(status,
                      verify_exercise(each.name, services, args.json, document["exercises"].emplace_back()));
  if (args.json) print_json(document);
  return status;
}

}  // namespace

ExitStatus exercise_command(const Arguments& args, gui::FrameObserver* observer) {
  if (args.verify) return verify_exercises(args);
  if (args.list || args.exercise.empty()) return list_exercises(args);
  find_exercise(args.exercise);
  return window_command(args, observer, [&] {
    const auto exercise = open_exercise(args.exercise);
    if (args.json) {
      print_json({{"name", exercise->name},
                  {"title", exercise->title},
                  {"task", exercise->task},
                  {"hints", exercise->hints},
                  {"starter", exercise->starter}});
    } else {
      fmt::print("{}\n\n{}\n\n{}", exercise->title, exercise->task, exercise->starter);
    }
    return right;
  });
}

}  // namespace warpglass::cli
