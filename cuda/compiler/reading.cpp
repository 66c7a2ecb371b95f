#include "cuda/compiler/reading.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/source_text.hpp"
#include "core/run/grading/kernel_file.hpp"

namespace warpglass::user {
namespace {

bool has_word(std::string_view code, std::string_view word) { return find_word(code, word) != nowhere; }

std::size_t end_of_directive(std::string_view code, std::size_t at) {
  while ((at = code.find('\n', at + 1)) != nowhere && code[at - 1] == '\\') {
  }
  return at;
}

// The last pair of round brackets in a function's head holds its parameters.
std::optional<Function> function_at(std::string_view code, std::size_t begin, std::size_t body,
                                    const std::string& scope) {
  std::size_t open = nowhere;
  for (std::size_t at = code.find('(', begin); at < body; at = code.find('(', closing_bracket(code, at)))
    open = at;
  const std::size_t end = closing_bracket(code, body);
  if (open == nowhere || end == nowhere || closing_bracket(code, open) > body) return std::nullopt;
  Function function{begin,   body,
                    end + 1, scope + std::string(name_before(code, open)),
                    {},      has_word(code.substr(begin, open - begin), "__global__")};
  for (const std::string_view parameter :
       split_list(code.substr(open + 1, closing_bracket(code, open) - open - 1)))
    function.parameters.emplace_back(parameter.substr(0, parameter.find('=')));
  return function;
}

bool is_pointer(const std::string& parameter) { return parameter.find_first_of("*[") != nowhere; }

bool fits(const Function& function, const Operation& operation) {
  const auto& parameters = function.parameters;
  return function.is_kernel && parameters.size() >= 4 &&
         parameters.size() <= 4 + operation.parameters.size() && is_pointer(parameters[0]) &&
         is_pointer(parameters[1]) && std::none_of(parameters.begin() + 2, parameters.end(), is_pointer);
}

Finding misfit(std::string_view code, const std::vector<Function>& functions, const Operation& operation) {
  const std::string signature = "__global__ void NAME" + kernel_parameters(operation);
  const auto kernel = std::ranges::find(functions, true, &Function::is_kernel);
  if (kernel == functions.end())
    return {FindingKind::compile_error,
            fmt::format("There is no kernel here. For {}, write {}.", operation.name, signature)};
  return {
      FindingKind::compile_error,
      fmt::format("The parameters of {} do not fit {}. Write {}.", kernel->name, operation.name, signature),
      line_at(code, find_word(code, "__global__", kernel->begin))};
}

}  // namespace

std::vector<Function> functions_in(std::string_view code) {
  std::vector<Function> functions;
  std::vector<std::string> scopes{""};
  std::size_t begin = 0;
  for (std::size_t at = 0; (at = code.find_first_of("#;{}", at)) != nowhere; begin = ++at) {
    const std::string_view head = code.substr(begin, at - begin);
    if (code[at] == '}' && scopes.size() > 1) scopes.pop_back();
    if (code[at] == '#') at = end_of_directive(code, at);
    if (at == nowhere) break;
    if (code[at] != '{') continue;
    if (head.find('(') == nowhere && (has_word(head, "namespace") || has_word(head, "extern"))) {
      const std::string name(name_before(code, at));
      scopes.push_back(scopes.back() + (name.empty() || name == "namespace" ? "" : name + "::"));
      continue;
    }
    if (auto function = function_at(code, begin, at, scopes.back()))
      functions.push_back(std::move(*function));
    if (at = closing_bracket(code, at); at == nowhere) break;
  }
  return functions;
}

Reading read_source(std::string_view text, std::string_view expanded, const Operation& operation) {
  const std::string code = code_only(expanded);
  if (has_word(code_only(text), "WARPGLASS_VARIANT")) return {.form = Form::rung};
  if (has_word(code, "your_rgba_to_greyscale")) return {.form = Form::course};
  if (!operation.yields_picture()) {
    return {.misfit = Finding{
                FindingKind::compile_error,
                fmt::format(
                    "{} yields no picture, so a lone kernel cannot compute it. Start from a copy of a rung.",
                    operation.name)}};
  }
  const std::vector<Function> functions = functions_in(code);
  // Earlier ones are usually earlier attempts.
  const auto kernel = std::ranges::find_if(std::views::reverse(functions),
                                           [&](const Function& each) { return fits(each, operation); });
  if (kernel == functions.rend()) return {.misfit = misfit(code, functions, operation)};
  Reading reading{.kernel = kernel->name};
  for (std::size_t i = 2; i < kernel->parameters.size(); ++i) {
    const std::string& parameter = kernel->parameters[i];
    reading.numbers.push_back(parameter);
    if (i < 4) continue;
    const auto named = std::ranges::find(operation.parameters, name_before(parameter, nowhere),
                                         [](const Parameter& each) { return std::string_view(each.name); });
    reading.settings.emplace_back(named != operation.parameters.end() ? named->name
                                                                      : operation.parameters[i - 4].name);
  }
  return reading;
}

}  // namespace warpglass::user
