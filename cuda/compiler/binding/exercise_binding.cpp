#include "cuda/compiler/binding/exercise_binding.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass::user {
namespace {

using Given = ExerciseArgument::Role;

void check_parameter(const Declared& parameter, const ExerciseArgument& argument) {
  constexpr std::array own{
      "uchar4", "int int32_t unsigned int2 int4", "", "float float2 float4", "double", "char uchar uint8_t",
      ""};
  const bool is_array = argument.role != Given::number;
  const bool is_known =
      std::ranges::any_of(own, [&](const char* words) { return parameter.has_type(words); });
  const bool is_narrow = argument.element == ElementType::int32 && parameter.has_type("char short long");
  if (parameter.is_pointer() != is_array ||
      (is_array && is_known &&
       (is_narrow || !parameter.has_type(own[static_cast<std::size_t>(argument.element)]))))
    fail(Cause::bad_request, "{} stands where the exercise gives {}, which is {} {}.",
         printable(parameter.name), argument.name, is_array ? "an array of" : "a single",
         element_name(argument.element));
}

}  // namespace

LoneKernel bind_exercise(const Signature& signature, const Exercise& exercise) {
  std::vector<ExerciseArgument> given = exercise.arguments;
  if (signature.parameters.size() < given.size()) {
    std::erase_if(given, [&](const ExerciseArgument& each) {
      return each.role == Given::number &&
             std::ranges::count(signature.parameters, each.name, &Declared::name) == 0;
    });
  }
  if (signature.parameters.size() != given.size())
    fail(Cause::bad_request, "It has {}, and the exercise gives {}.",
         counted(static_cast<double>(signature.parameters.size()), "parameter"), exercise.arguments.size());
  LoneKernel kernel{signature.name};
  kernel.has_launch_of_exercise = true;
  for (std::size_t i = 0; const ExerciseArgument& argument : given) {
    const Declared& parameter = signature.parameters[i++];
    check_parameter(parameter, argument);
    LoneKernel::Argument& bound = kernel.arguments.emplace_back(LoneKernel::Argument{parameter.name});
    if (argument.role == Given::number) {
      bound.setting = argument.name;
      if (parameter.is_floating())
        bound.number = parameter.has_type("double") ? LoneKernel::Number::real : LoneKernel::Number::single;
      continue;
    }
    bound.role = argument.role == Given::input ? LoneKernel::Role::input : LoneKernel::Role::output;
    bound.buffer = argument.name;
    bound.element_bytes = bytes_of(argument.element);
    bound.zeroed = argument.zeroed;
  }
  return kernel;
}

std::string call_of_entry(const Exercise& exercise) {
  std::string code;
  std::vector<std::string> values;
  for (std::size_t i = 0; const ExerciseArgument& argument : exercise.arguments) {
    const char* type = element_name(argument.element);
    values.push_back(argument.role == Given::number
                         ? fmt::format("({})work.setting(\"{}\")", type, argument.name)
                         : fmt::format("({}*)work.buffer(\"{}\")", type, argument.name));
    std::vector<std::string> bytes;
    bytes.reserve(exercise.cases.size());
    for (const ExerciseCase& each : exercise.cases) bytes.push_back(std::to_string(each.bytes[i].size()));
    if (argument.zeroed)
      code += fmt::format(
          "{{ const size_t bytes[] = {{{}}}; launcher.zero({}, bytes[(int)work.setting(\"{}\") - 1]); }} ",
          joined(bytes), values.back(), case_setting);
    ++i;
  }
  return fmt::format("{}::{}({});", code, exercise.entry, joined(values));
}

const Operation& operation_in(const KernelSource& source) {
  if (!source.exercise) return find_operation(source.op);
  static std::map<const Exercise*, Operation> made;
  return made.try_emplace(source.exercise.get(), operation_of(source.exercise)).first->second;
}

}  // namespace warpglass::user
