#include "core/documents/exercises/reference.hpp"

#include <charconv>

#include "core/base/file_system.hpp"
#include "core/base/process.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass {
namespace {

constexpr int reference_seconds = 20;

// It reads each case's inputs from one file, and writes the outputs to another. Each array is allocated by
// itself, so that the sanitizer sees its end.
std::string reference_program(const Exercise& exercise, std::string_view source) {
  using Role = ExerciseArgument::Role;
  std::string calls;
  for (const ExerciseCase& each : exercise.cases) {
    std::vector<std::string> values;
    std::string after;
    calls += "{";
    for (std::size_t i = 0; i < exercise.arguments.size(); ++i) {
      const ExerciseArgument& argument = exercise.arguments[i];
      const char* type = element_name(argument.element);
      if (argument.role == Role::number) {
        values.push_back(fmt::format("({}){}", type, each.values.at(argument.name)));
        continue;
      }
      values.push_back(fmt::format("({}*)a{}", type, i));
      calls += fmt::format("void* a{} = calloc({}, 1); ", i, each.bytes[i].size());
      (argument.role == Role::input ? calls : after) +=
          fmt::format("{}(a{}, 1, {}, {}); ", argument.role == Role::input ? "fread" : "fwrite", i,
                      each.bytes[i].size(), argument.role == Role::input ? "in" : "out");
    }
    calls += fmt::format("::reference({}); {}fflush(out); }}\n", joined(values), after);
  }
  return fmt::format(R"(#include <stdio.h>
#include <stdlib.h>
struct uchar4 {{ unsigned char x, y, z, w; }};
inline uchar4 make_uchar4(unsigned char x, unsigned char y, unsigned char z, unsigned char w) {{ return {{x, y, z, w}}; }}
#line 1 "reference.cpp"
{}
#line 1 "the lab's call"
int main(int, char** paths) {{
FILE* in = fopen(paths[1], "rb");
FILE* out = fopen(paths[2], "wb");
{}_Exit(0);
}}
)",
                     source, calls);
}

int line_in_reference(std::string_view log) {
  constexpr std::string_view mark = "reference.cpp:";
  int line = 0;
  for (std::size_t at = log.find(mark); at != nowhere && line == 0; at = log.find(mark, at + 1))
    std::from_chars(log.begin() + at + mark.size(), log.end(), line);
  return line;
}

// From `mark` to the end of its line; empty if it is not there.
std::string said_after(std::string_view log, std::string_view mark) {
  const std::size_t at = log.find(mark);
  return at == nowhere ? "" : printable(log.substr(at + mark.size(), log.find('\n', at) - at - mark.size()));
}

}  // namespace

void run_reference(Exercise& exercise, std::string_view source, const std::string& folder, bool sanitize) {
  using Role = ExerciseArgument::Role;
  const std::string compiler = find_program({"g++", "clang++"});
  if (compiler.empty())
    fail(Cause::unavailable,
         "An exercise's reference takes g++, and none was found. Install it: sudo apt install g++");
  const TemporaryFolder scratch;
  const auto path = [&](std::string_view name) { return path_in(scratch.path(), name); };
  put_file(path("main.cpp"), reference_program(exercise, source));
  std::vector<std::string> command{
      "env", "LC_ALL=C",          compiler,         "-std=c++20", "-O1",
      "-w",  "-ffp-contract=off", path("main.cpp"), "-o",         path("reference")};
  if (!folder.empty()) command.push_back("-I" + folder);
  if (sanitize) command.insert(command.end(), {"-g", "-fsanitize=address"});
  command[0] = find_program({"env"});
  if (const ProgramOutput built = run_program(command); !built.succeeded) {
    const std::size_t error = built.text.find("error");
    const std::string_view first = std::string_view(built.text).substr(built.text.rfind('\n', error) + 1);
    if (first.starts_with("the lab's call"))
      fail(Cause::bad_file,
           "It needs the function void reference{}, with the exercise's arguments in their order.",
           kernel_parameters(operation_of(std::make_shared<const Exercise>(exercise))));
    throw Failure(Cause::bad_file, fmt::format("It does not compile: {}.", said_after(first, "error: ")))
        .on_line(line_in_reference(first.substr(0, first.find('\n'))));
  }

  std::string inputs;
  for (const ExerciseCase& each : exercise.cases) {
    for (std::size_t i = 0; i < each.bytes.size(); ++i)
      inputs += exercise.arguments[i].role == Role::input ? each.bytes[i] : "";
  }
  put_file(path("in"), inputs);
  const ProgramOutput ran = run_program({find_program({"timeout"}), std::to_string(reference_seconds),
                                         path("reference"), path("in"), path("out")},
                                        !sanitize);
  const std::string outputs = file_contents(path("out"));
  std::string_view rest = outputs;
  for (std::size_t number = 1; ExerciseCase& each : exercise.cases) {
    for (std::size_t i = 0; i < each.bytes.size(); ++i) {
      if (exercise.arguments[i].role != Role::output) continue;
      if (rest.size() < each.bytes[i].size()) {
        const std::string fault = said_after(ran.text, "AddressSanitizer: ");
        throw Failure(Cause::bad_file,
                      fmt::format("In case {} ({}), {}", number, each.values_text(),
                                  fault.empty() ? fmt::format("it crashes, exits, or takes over {} s.",
                                                              reference_seconds)
                                                : fmt::format("it touches memory that is not its own ({}).",
                                                              first_word(fault).first)))
            .on_line(line_in_reference(ran.text));
      }
      each.bytes[i] = rest.substr(0, each.bytes[i].size());
      rest.remove_prefix(each.bytes[i].size());
    }
    ++number;
  }
}

}  // namespace warpglass
