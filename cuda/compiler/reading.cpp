#include "cuda/compiler/reading.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/model/user_program.hpp"
#include "core/run/grading/starters.hpp"
#include "cuda/compiler/binding/binding.hpp"
#include "cuda/compiler/binding/exercise_binding.hpp"

namespace warpglass::user {
namespace {

bool has_word(std::string_view code, std::string_view word) { return find_word(code, word) != nowhere; }

std::size_t end_of_directive(std::string_view code, std::size_t at) {
  while ((at = code.find('\n', at + 1)) != nowhere && code[at - 1] == '\\') {
  }
  return at;
}

std::vector<Declared> declarations_in(std::string_view list) {
  std::vector<Declared> declarations;
  for (const std::string_view text : split_list(list)) declarations.push_back(read_declaration(text));
  std::erase_if(declarations, [](const Declared& each) { return each.type.empty() || each.type == "void"; });
  return declarations;
}

// The last pair of round brackets in a function's head holds its parameters.
std::optional<Function> function_at(std::string_view code, std::size_t begin, std::size_t body,
                                    const std::string& scope) {
  std::size_t open = nowhere;
  for (std::size_t at = code.find('(', begin); at < body; at = code.find('(', closing_bracket(code, at)))
    open = at;
  const std::size_t end = closing_bracket(code, body);
  if (open == nowhere || end == nowhere || closing_bracket(code, open) > body) return std::nullopt;
  Function function{begin,
                    body,
                    end + 1,
                    {scope + std::string(name_before(code, open))},
                    has_word(code.substr(begin, open - begin), "__global__")};
  function.signature.parameters =
      declarations_in(code.substr(open + 1, closing_bracket(code, open) - open - 1));
  const std::string_view head = code.substr(begin, open - begin);
  if (const std::size_t list = head.find('<', find_word(head, "template")); list != nowhere)
    function.signature.template_parameters =
        declarations_in(head.substr(list + 1, head.rfind('>') - list - 1));
  return function;
}

// Earlier kernels are usually earlier attempts, and those of other shapes helpers.
std::vector<Signature> likeliest_first(const std::vector<Function>& functions) {
  std::vector<Signature> kernels;
  for (const Function& function : std::views::reverse(functions)) {
    if (function.is_kernel) kernels.push_back(function.signature);
  }
  std::ranges::stable_partition(kernels, [](const Signature& kernel) {
    const auto& parameters = kernel.parameters;
    return parameters.size() >= 4 && parameters[0].is_pointer() && parameters[1].is_pointer();
  });
  return kernels;
}

bool fits(const Signature& kernel, const Operation& operation, std::string_view text) {
  const auto failure = attempt([&] { bind_parameters(kernel, operation, text); });
  // A wrong comment is the better message.
  return !failure || failure->cause() == Cause::bad_file;
}

Reading read_lone_kernel(const KernelSource& source, std::string_view code) {
  const std::vector<Signature> kernels = likeliest_first(functions_in(code));
  const Operation* operation = &operation_in(source);
  if (kernels.empty()) {
    return {.op = source.op,
            .misfit = Finding{FindingKind::compile_error,
                              fmt::format("There is no kernel here. For {}, write __global__ void NAME{}.",
                                          operation->name, kernel_parameters(*operation))}};
  }
  const auto first_for = [&](const Operation& wanted) {
    return std::ranges::find_if(kernels,
                                [&](const Signature& each) { return fits(each, wanted, source.text); });
  };
  if (const Operation& filter = find_operation(filter_name);
      source.may_be_filter && first_for(*operation) == kernels.end() && first_for(filter) != kernels.end())
    operation = &filter;
  const auto kernel = first_for(*operation);
  Reading reading{.op = operation->name, .signature = kernel != kernels.end() ? *kernel : kernels.front()};
  reading.fitting_kernels = static_cast<std::size_t>(std::ranges::count_if(
      kernels, [&](const Signature& each) { return fits(each, *operation, source.text); }));
  const auto failure = attempt([&] {
    bind_parameters(reading.signature, *operation, source.text);
    reading.kernel = reading.signature.name + template_arguments(reading.signature, *operation, code);
  });
  if (failure) reading.misfit = misfit_of(reading.signature, *operation, source.text, *failure);
  return reading;
}

// Beside a main(), many kernels would fit by chance. So it has to be clear that this one is meant for the
// operation.
bool stands_alone(const Reading& lone, std::string_view text) {
  const Operation& operation = find_operation(lone.op);
  LoneKernel kernel;
  if (lone.misfit || attempt([&] { kernel = bind_parameters(lone.signature, operation, text).kernel; }))
    return false;
  if (operation.takes_arrays()) return false;
  if (!operation.takes_picture()) return true;
  if (kernel.find(LoneKernel::Role::input) == nullptr || kernel.find(LoneKernel::Role::width) == nullptr)
    return false;
  const std::vector<Declared>& parameters = lone.signature.parameters;
  if (std::ranges::any_of(parameters, [](const Declared& each) { return each.has_type("uchar4"); }))
    return true;
  const bool takes_pixels_apart = lower_case(code_only(text)).find("0xff") != nowhere;
  return is_usual(kernel) && !operation.is_filter() &&
         (parameters[0].has_type("char uchar uint8_t") || lone.op != "gray" || takes_pixels_apart);
}

Reading read_submission(const KernelSource& source, std::string_view code) {
  const Exercise& exercise = *source.exercise;
  for (const Function& function : functions_in(code)) {
    if (function.is_kernel || function.signature.name != exercise.entry) continue;
    Reading reading{.form = Form::function, .op = source.op};
    const auto failure = attempt([&] {
      if (bind_exercise(function.signature, exercise).arguments.size() != exercise.arguments.size())
        fail(Cause::bad_request, "It lacks some of the exercise's numbers.");
      reading.call = call_of_entry(exercise);
    });
    if (failure)
      reading.misfit =
          Finding{FindingKind::compile_error,
                  fmt::format("The parameters of {0} do not fit the exercise. {1} Write void {0}{2}.",
                              exercise.entry, failure->message(), kernel_parameters(operation_in(source))),
                  line_at(code, function.body)};
    return reading;
  }
  if (exercise.has_launch) return read_lone_kernel(source, code);
  return {
      .form = Form::function,
      .op = source.op,
      .misfit = Finding{
          FindingKind::compile_error,
          fmt::format("There is no host function {0} here. Write void {0}{1}, which launches your kernels.",
                      exercise.entry, kernel_parameters(operation_in(source)))}};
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

Reading read_source(const KernelSource& source, std::string_view expanded) {
  const std::string code = code_only(expanded);
  if (source.exercise) return read_submission(source, code);
  if (source.op == program_name) return {Form::program};
  if (has_word(code_only(source.text), "WARPGLASS_VARIANT")) return {Form::rung, source.op};
  if (has_word(code, "your_rgba_to_greyscale")) return {Form::course, "gray"};
  const Reading lone = read_lone_kernel(source, code);
  const bool has_main = std::ranges::any_of(
      functions_in(code), [](const Function& each) { return each.signature.name == "main"; });
  return has_main && !stands_alone(lone, source.text) ? Reading{Form::program} : lone;
}

std::string choice_note(std::string_view chosen, std::size_t fitting_kernels) {
  return fmt::format("{} kernels in the file fit. Only the last of them, {}, was run.", fitting_kernels,
                     printable(chosen));
}

Finding misfit_of(const Signature& signature, const Operation& operation, std::string_view text,
                  const Failure& reason) {
  if (reason.cause() == Cause::bad_file) return {FindingKind::compile_error, reason.message(), reason.line()};
  std::vector<const Operation*> others = operations();
  std::erase_if(others, [](const Operation* other) { return other->yields_picture(); });
  others.insert(others.begin(), &find_operation(filter_name));
  const auto other =
      std::ranges::find_if(others, [&](const Operation* each) { return fits(signature, *each, text); });
  std::string way_out = fmt::format("Write __global__ void NAME{}.", kernel_parameters(operation));
  if (other != others.end() && !operation.exercise && !fits(signature, operation, text))
    way_out += fmt::format(" Or choose the operation {0}, which it fits: --op {0}.", (*other)->name);
  const std::string code = code_only(text);
  const std::size_t name =
      find_word(code, name_before(signature.name, nowhere), find_word(code, "__global__"));
  return {FindingKind::compile_error,
          fmt::format("The parameters of {} do not fit {}. {} {}", signature.name,
                      operation.exercise ? "the exercise" : operation.name, reason.message(), way_out),
          name == nowhere ? 0 : line_at(code, name)};
}

}  // namespace warpglass::user
