#include "core/model/exercise.hpp"

#include <cstring>

#include "core/base/text.hpp"

namespace warpglass {

std::string ExerciseCase::values_text() const {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values) parts.push_back(fmt::format("{} = {}", name, value));
  return joined(parts);
}

double Exercise::points() const {
  double sum = 0;
  for (const ExerciseCase& each : cases) sum += each.points;
  return sum;
}

const ExerciseCase& Exercise::case_for(const Settings& settings) const {
  return cases.at(static_cast<std::size_t>(settings.at(case_setting)) - 1);
}

Buffer Exercise::buffer(std::size_t case_index, std::size_t argument) const {
  const std::string& bytes = cases[case_index].bytes[argument];
  const auto pages = std::make_shared<PageBuffer>(bytes.size());
  std::memcpy(pages->data(), bytes.data(), bytes.size());
  return {{arguments[argument].name, arguments[argument].element, cases[case_index].shapes[argument]}, pages};
}

Operation operation_of(const std::shared_ptr<const Exercise>& exercise) {
  using Role = ExerciseArgument::Role;
  const double tolerance = exercise->tolerance;
  Operation operation{.name = std::string(exercise_name),
                      .summary = exercise->title,
                      .definition = exercise->task,
                      .inputs = {},
                      .outputs = {}};
  operation.exercise = exercise;
  operation.parameters = {{case_setting, "Which of the exercise's cases", 1,
                           static_cast<double>(exercise->cases.size()), true,
                           [](const Settings&) { return 1; }}};
  operation.trials = {{{case_setting, 1}}};
  operation.comparison = {.tolerance = static_cast<int>(tolerance),
                          .reason = "The exercise allows that.",
                          .relative_tolerance = tolerance,
                          .error_bound = [=](const Work&) { return [=](std::size_t) { return tolerance; }; }};
  for (std::size_t i = 0; const ExerciseArgument& argument : exercise->arguments) {
    BufferDeclaration buffer{argument.name, argument.element, [exercise, i](Size, const Settings& settings) {
                               return exercise->case_for(settings).shapes[i];
                             }};
    buffer.axes.resize(exercise->cases[0].shapes[i++].size());
    if (argument.role == Role::output) operation.outputs.push_back(buffer);
    buffer.given_as = argument.name;
    if (argument.role == Role::input) operation.inputs.push_back(buffer);
  }
  operation.add_lengths = [exercise](Size, Settings& settings) {
    const ExerciseCase& chosen = exercise->case_for(settings);
    settings.insert(chosen.values.begin(), chosen.values.end());
    // For LoneKernel. No name in an exercise has a dot.
    for (const auto& [name, shape] : {std::pair{"grid", chosen.grid}, {"block", chosen.block}})
      settings.insert({{fmt::format("{}.x", name), shape.x},
                       {fmt::format("{}.y", name), shape.y},
                       {fmt::format("{}.z", name), shape.z}});
    settings["block.shared"] = chosen.shared_bytes;
  };
  operation.reference = [exercise](Launcher& /*host*/, const Work& work) {
    const ExerciseCase& chosen = exercise->case_for({{case_setting, work.setting(case_setting)}});
    for (std::size_t i = 0; i < chosen.bytes.size(); ++i) {
      if (exercise->arguments[i].role == Role::output)
        std::memcpy(work.buffer(exercise->arguments[i].name.c_str()), chosen.bytes[i].data(),
                    chosen.bytes[i].size());
    }
  };
  return operation;
}

}  // namespace warpglass
