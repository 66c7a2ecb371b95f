// What kind of file a user has written.
#pragma once

#include "core/model/operation.hpp"
#include "core/model/user_kernel.hpp"
#include "cuda/compiler/binding/signature.hpp"

namespace warpglass::user {

enum class Form : std::uint8_t {
  kernel,    // one kernel, launched by the lab
  course,    // CS344's problem set 1, with its own launch
  rung,      // as the built-in ones
  program,   // with a main() of its own
  function,  // the host function of an exercise
};

constexpr auto names_of(Form /*tag*/) {
  return std::array{"kernel", "course", "rung", "program", "function"};
}

// A function defined at the top level or in a namespace.
struct Function {
  std::size_t begin;  // of its specifiers
  std::size_t body;   // the opening brace
  std::size_t end;
  Signature signature;
  bool is_kernel;
};

// `code` is without comments and strings.
std::vector<Function> functions_in(std::string_view code);

struct Reading {
  Form form = Form::kernel;
  std::string op{};  // what it is to be run as
  // For a lone kernel: its name with any template arguments, and its signature.
  std::string kernel{};
  Signature signature{};
  // Why it is of no form. The compiler's own complaint, if it has one, is the better message.
  std::optional<Finding> misfit{};
  std::string call{};  // of an exercise's host function
  std::size_t fitting_kernels = 0;
};

// For a file in which several kernels fit.
std::string choice_note(std::string_view chosen, std::size_t fitting_kernels);

// `expanded` is the text after the preprocessor, which decides which kernels there are.
Reading read_source(const KernelSource& source, std::string_view expanded);
// Why a kernel cannot be bound, as a finding with the way out.
Finding misfit_of(const Signature& signature, const Operation& operation, std::string_view text,
                  const Failure& reason);

}  // namespace warpglass::user
