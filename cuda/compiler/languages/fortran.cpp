// gfortran prints a subroutine's C prototype, so no Fortran is parsed here.
#include <algorithm>
#include <charconv>

#include "core/base/file_system.hpp"
#include "core/base/process.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"
#include "cuda/compiler/compilers.hpp"
#include "cuda/compiler/languages/languages.hpp"
#include "cuda/compiler/languages/shared_steps.hpp"
#include "cuda/compiler/messages.hpp"

namespace warpglass::user {
namespace {

// The offloading linker fails while CUDA's ptxas is on the PATH.
ProgramOutput run_gfortran(const std::string& compiler, const std::string& folder, const Words& options) {
  return run_program(Words{"/usr/bin/env", "-C", folder, "PATH=/usr/bin:/bin", "LC_ALL=C", compiler,
                           "-fopenacc", "-ffree-line-length-none", "-fdiagnostics-plain-output"} +
                     options);
}

// Its lines are "kernel.f90:12:5: Error: TEXT".
Findings fortran_errors(std::string_view log) {
  Findings errors;
  constexpr std::string_view file = "kernel.f90:";
  for (const std::string_view line : lines_of(log)) {
    const std::size_t mark = line.find("Error: ");
    if (!line.starts_with(file) || mark == nowhere || errors.size() == 20) continue;
    Finding& error = errors.emplace_back(Finding{FindingKind::compile_error, ""});
    std::from_chars(std::from_chars(line.begin() + file.size(), line.end(), error.line).ptr + 1, line.end(),
                    error.column);
    std::string text(line.substr(mark + 7));
    if (const std::size_t at = text.find(" at (1)"); at != nowhere) text.erase(at, 7);
    error.message = fmt::format("It does not compile{}: {}.", on_line(error.line), printable(text));
  }
  return errors;
}

struct Subroutine {
  std::string prototype;
  std::string symbol;
  std::vector<Declared> parameters;
};

std::vector<Subroutine> subroutines_in(std::string_view header) {
  std::vector<Subroutine> all;
  for (const std::string_view line : lines_of(header)) {
    const std::size_t open = line.find('(');
    if (!line.starts_with("void ") || open == nowhere) continue;
    Subroutine& found =
        all.emplace_back(Subroutine{std::string(line), std::string(name_before(line, open)), {}});
    for (const std::string_view each :
         split_list(line.substr(open + 1, closing_bracket(line, open) - open - 1)))
      found.parameters.push_back(read_declaration(each));
  }
  return all;
}

// A number that is passed by reference looks like an array in C.
bool is_array(const Declared& parameter, std::string_view lower_text) {
  for (std::size_t at = find_word(lower_text, parameter.name); at != nowhere;
       at = find_word(lower_text, parameter.name, at + 1)) {
    const std::size_t next = lower_text.find_first_not_of(' ', at + parameter.name.size());
    const std::size_t start = lower_text.rfind('\n', at) + 1;
    const std::string_view before = lower_text.substr(start, at - start);
    if (before.find('!') != nowhere) continue;
    if ((next != nowhere && lower_text[next] == '(') ||
        (before.find("dimension") < before.find("::") && before.find("::") != nowhere))
      return parameter.is_pointer();
  }
  return false;
}

Signature fortran_signature(const Subroutine& subroutine, std::string_view lower_text) {
  Signature signature{subroutine.symbol.substr(0, subroutine.symbol.find_last_not_of('_') + 1),
                      subroutine.parameters};
  for (Declared& parameter : signature.parameters) {
    if (parameter.type.find("CFI_cdesc_t") != nowhere)
      fail(Cause::bad_request, "{} has an assumed shape. State its lengths, as in {}(4, width, height).",
           parameter.name, parameter.name);
    if (!is_array(parameter, lower_text)) std::erase(parameter.type, '*');
  }
  return signature;
}

// Each word holds an address or a number, as LoneKernel::argument_words() gives them.
std::string caller_of(const Subroutine& subroutine, const Signature& signature) {
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
    const Declared& declared = subroutine.parameters[i];
    const bool by_reference = declared.is_pointer() && !signature.parameters[i].is_pointer();
    arguments.push_back(by_reference ? fmt::format("(void*)&words[{}]", i)
                                     : fmt::format("*({}*)&words[{}]", declared.type, i));
  }
  return fmt::format(R"(#include <openacc.h>
#include <stddef.h>
#include <stdint.h>
{}
void warpglass_call(uint64_t* words) {{ {}({}); acc_wait_all(); }}
int warpglass_runs_on_host(void) {{
  int answer = 1;
#pragma acc parallel num_gangs(1) copyout(answer)
  answer = acc_on_device(acc_device_host);
  return answer;
}}
)",
                     subroutine.prototype, subroutine.symbol, joined(arguments));
}

bool has_compute_region(std::string_view lower_text) {
  return std::ranges::any_of(lines_of(lower_text), [](std::string_view line) {
    const auto [mark, rest] = first_word(line);
    return mark == "!$acc" &&
           (rest.starts_with("parallel") || rest.starts_with("kernels") || rest.starts_with("serial"));
  });
}

}  // namespace

void build_fortran(const std::string& folder, Build& build, bool for_gpu) {
  const std::string compiler = find_program({"gfortran"});
  if (compiler.empty())
    fail(
        Cause::unavailable,
        "Fortran needs gfortran, and none was found. Install it: sudo apt install gfortran gcc-offload-nvptx");
  put_build_file(folder + "/kernel.f90", build.source.text);
  const ProgramOutput checked = run_gfortran(
      compiler, folder, {"-fsyntax-only", "-w", "-fc-prototypes", "-fc-prototypes-external", "kernel.f90"});
  build.findings = fortran_errors(checked.text);
  if (!build.findings.empty()) return;
  if (!checked.succeeded) fail_as_broken("gfortran", checked.text);

  const std::string lower_text = lower_case(build.source.text);
  const std::vector<Subroutine> subroutines = subroutines_in(checked.text);
  std::vector<Candidate> candidates;
  candidates.reserve(subroutines.size());
  for (const Subroutine& each : subroutines)
    candidates.push_back(
        {each.symbol, 0, [&](const Operation&) { return fortran_signature(each, lower_text); }});
  auto chosen = choose_kernel(build, candidates, [](const Operation& operation) {
    return fmt::format("Write a subroutine with bind(c), whose parameters in C would be {}.",
                       kernel_parameters(operation));
  });
  if (!chosen) return;
  const Subroutine& subroutine = subroutines[chosen->candidate];
  put_build_file(folder + "/caller.c", caller_of(subroutine, fortran_signature(subroutine, lower_text)));
  const Words options{"-O2",
                      "-w",
                      "-shared",
                      "-fPIC",
                      "-fno-strict-aliasing",
                      "-fcf-protection=none",
                      "-fno-stack-protector",
                      "-Wl,-z,notext",
                      "-Wl,--no-undefined",
                      "kernel.f90",
                      "caller.c",
                      "-o",
                      "kernel.so"};
  const bool has_region = has_compute_region(lower_text);
  ProgramOutput linked;
  if (has_region && for_gpu)
    linked = run_gfortran(compiler, folder,
                          options + Words{"-foffload=nvptx-none", "-foffload-options=nvptx-none=-misa=sm_75",
                                          "-foffload-options=-lm"});
  build.fortran.offloads = linked.succeeded;
  if (has_region && for_gpu && !linked.succeeded)
    build.notes.push_back("gfortran could not build it for the GPU, which needs gcc-offload-nvptx: " +
                          summary_of_log(linked.text));
  if (!has_region)
    build.notes.emplace_back(
        "It has no `!$acc parallel` or `!$acc kernels` directive, so it is a plain loop on the host.");
  if (!linked.succeeded) linked = run_gfortran(compiler, folder, options + Words{"-foffload=disable"});
  if (!linked.succeeded) {
    build.findings = fortran_errors(linked.text);
    if (build.findings.empty())
      build.findings = {{FindingKind::compile_error, "It does not link: " + summary_of_log(linked.text)}};
    return;
  }
  build.fortran.library = file_contents(folder + "/kernel.so");
  chosen->binding.notes.emplace_back(
      "Fortran is checked by its output alone: races and reads out of bounds are not looked for.");
  take_binding(build, std::move(chosen->binding));
}

}  // namespace warpglass::user
