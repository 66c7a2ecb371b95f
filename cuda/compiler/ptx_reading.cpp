#include "cuda/compiler/ptx_reading.hpp"

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "cuda/compiler/messages.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::user {
namespace {

constexpr std::size_t most_shared_bytes = 48U << 10U;
constexpr std::size_t most_constant_bytes = 64U << 10U;

// A kernel that is extern "C" has no types in its name, and newer compilers give its parameters mere bits.
std::string type_of(const ptx::Declaration& parameter, const Declared& declared, std::string_view demangled) {
  if (demangled.empty()) {
    if (!ptx::is_float(parameter.type)) return declared.type;
    return parameter.bytes == 8 ? "double" : "float";
  }
  Declared real{"", std::string(trimmed(demangled))};
  const bool is_number = real.is_floating() || real.has_type("bool char short int long");
  return real.is_pointer() || is_number ? real.type : "struct " + real.type;
}

std::size_t bytes_in(const std::vector<ptx::Declaration>& variables, ptx::StateSpace space) {
  std::size_t bytes = 0;
  for (const ptx::Declaration& variable : variables) bytes += variable.space == space ? variable.bytes : 0;
  return bytes;
}

}  // namespace

std::pair<std::string, Signature> find_lone_kernel(const ptx::Module& module, const Reading& reading) {
  Signature signature = reading.signature;
  for (const auto& [symbol, function] : module.functions) {
    const std::string name = ptx::source_name(symbol);
    const std::size_t open = std::min(name.find('('), name.size());
    std::string_view qualified = std::string_view(name).substr(0, std::min(open, name.find('<')));
    if (qualified.starts_with("void ")) qualified.remove_prefix(5);
    // A kernel that is extern "C" has no namespace in its name.
    if (!function.is_kernel || function.parameters.size() != signature.parameters.size() ||
        (qualified != signature.name && (open != name.size() || !signature.name.ends_with("::" + name))))
      continue;
    const std::vector<std::string_view> types =
        split_list(open < name.size() ? std::string_view(name).substr(open + 1, name.size() - open - 2) : "");
    for (std::size_t i = 0; Declared& parameter : signature.parameters) {
      parameter.type = type_of(function.parameters[i], parameter, i < types.size() ? types[i] : "");
      ++i;
    }
    signature.name = reading.kernel;
    return {std::string(symbol), signature};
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
