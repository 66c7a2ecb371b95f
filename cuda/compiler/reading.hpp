// What kind of file a user has written.
#pragma once

#include "core/model/operation.hpp"
#include "core/model/user_kernel.hpp"

namespace warpglass::user {

enum class Form : std::uint8_t {
  kernel,  // one kernel, launched by the lab
  course,  // CS344's problem set 1, with its own launch
  rung,    // as the built-in ones
};

constexpr auto names_of(Form /*tag*/) { return std::array{"kernel", "course", "rung"}; }

// A function defined at the top level or in a namespace.
struct Function {
  std::size_t begin;  // of its specifiers
  std::size_t body;   // the opening brace
  std::size_t end;
  std::string name;  // with its namespaces
  std::vector<std::string> parameters;
  bool is_kernel;
};

// `code` is without comments and strings.
std::vector<Function> functions_in(std::string_view code);

struct Reading {
  Form form = Form::kernel;
  // For a lone kernel: its name, the declaration of each number after the two pointers, and the settings
  // among them.
  std::string kernel{};
  std::vector<std::string> numbers{};
  std::vector<std::string> settings{};
  // Why it is of no form. The compiler's own complaint, if it has one, is the better message.
  std::optional<Finding> misfit{};
};

// `expanded` is the text after the preprocessor, which decides which kernels there are.
Reading read_source(std::string_view text, std::string_view expanded, const Operation& operation);

}  // namespace warpglass::user
