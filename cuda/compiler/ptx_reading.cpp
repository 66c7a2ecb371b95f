#include "cuda/compiler/ptx_reading.hpp"

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "cuda/compiler/messages.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::user {
namespace {

using Number = LoneKernel::Number;

constexpr std::size_t most_shared_bytes = 48U << 10U;
constexpr std::size_t most_constant_bytes = 64U << 10U;

// Newer compilers give every parameter a type of mere bits, so the declaration has to tell.
Number number_for(const ptx::Declaration& parameter, std::string_view declaration) {
  const bool real = ptx::is_float(parameter.type) || find_word(declaration, "float") != nowhere ||
                    find_word(declaration, "double") != nowhere;
  if (!real) return Number::integer;
  return parameter.bytes == 8 ? Number::real : Number::single;
}

std::size_t bytes_in(const std::vector<ptx::Declaration>& variables, ptx::StateSpace space) {
  std::size_t bytes = 0;
  for (const ptx::Declaration& variable : variables) bytes += variable.space == space ? variable.bytes : 0;
  return bytes;
}

}  // namespace

std::pair<std::string, LoneKernel> find_lone_kernel(const ptx::Module& module, const Reading& reading) {
  for (const auto& [symbol, function] : module.functions) {
    const std::string name = ptx::source_name(symbol);
    const std::size_t open = std::min(name.find('('), name.size());
    const std::string_view qualified = std::string_view(name).substr(0, open);
    // A kernel that is extern "C" has no namespace in its name.
    if (!function.is_kernel || function.parameters.size() != reading.numbers.size() + 2 ||
        (qualified != reading.kernel && (open != name.size() || !reading.kernel.ends_with("::" + name))))
      continue;
    // These have no typedefs in them.
    const std::vector<std::string_view> types =
        split_list(std::string_view(name).substr(std::min(open + 1, name.size())));
    LoneKernel lone{reading.kernel, {}, reading.settings};
    for (std::size_t i = 2; i < function.parameters.size(); ++i)
      lone.numbers.push_back(
          number_for(function.parameters[i], i < types.size() ? types[i] : reading.numbers[i - 2]));
    return {std::string(symbol), lone};
  }
  fail(Cause::unavailable, "The compiler has left no kernel called {} in its PTX.",
       printable(reading.kernel));
}

std::optional<Finding> assembler_error(const ptx::Module& module, std::string_view text) {
  if (const std::size_t bytes = bytes_in(module.variables, ptx::StateSpace::constant);
      bytes > most_constant_bytes)
    return too_much_memory(false, bytes, most_constant_bytes, text);
  for (const auto& [symbol, function] : module.functions) {
    if (const std::size_t bytes = bytes_in(function.declarations, ptx::StateSpace::shared);
        bytes > most_shared_bytes)
      return too_much_memory(true, bytes, most_shared_bytes, text);
    if (!function.is_defined && symbol.starts_with("_Z")) return never_defined(ptx::source_name(symbol), 0);
  }
  return std::nullopt;
}

}  // namespace warpglass::user
