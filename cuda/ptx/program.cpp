#include "cuda/ptx/program.hpp"

#include <cstring>

#include "core/base/dynamic_library.hpp"
#include "core/base/text.hpp"
#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {
namespace {

// Each build numbers its strings and tables in its own way.
bool is_compilers_own(std::string_view symbol) {
  return symbol.find('$') != std::string_view::npos || symbol.starts_with("__");
}

}  // namespace

std::string source_name(std::string_view symbol) {
  std::string name = demangled(symbol);
  for (const std::string_view scope : {"_INTERNAL_", "(anonymous namespace)"}) {
    for (std::size_t at = 0, end = 0; (at = name.find(scope, at)) != std::string::npos &&
                                      (end = name.find("::", at)) != std::string::npos;)
      name.erase(at, end + 2 - at);
  }
  return name;
}

std::string short_name(std::string_view symbol) {
  const std::string name = source_name(symbol);
  std::size_t begin = 0;
  std::size_t end = name.size();
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (depth == 0 && c == '(') end = at;
    if (depth == 0 && (c == ':' || c == ' ')) std::tie(begin, end) = std::pair(at + 1, name.size());
    depth += static_cast<int>(c == '(' || c == '<') - static_cast<int>(c == ')' || c == '>');
  }
  return name.substr(begin, end - begin);
}

Program::Program(std::string text, const SourceMap& sources, Memory& memory)
    : text_(std::move(text)),
      sources_(sources),
      module_(parse(text_, sources)),
      debug_info_(read_debug_info(module_)) {
  std::vector<std::string_view> fresh;
  for (const Declaration& declared : module_.variables) {
    auto& [declaration, segment] = variables_[declared.name] = {&declared, nullptr};
    if (declared.space != StateSpace::global && declared.space != StateSpace::constant) continue;
    const std::string key = source_name(declared.name);
    const auto known = memory.variables.find(key);
    if (known != memory.variables.end() && known->second->bytes == declared.bytes) {
      segment = known->second;
      continue;
    }
    const bool own = is_compilers_own(declared.name);
    segment = memory.allocate(declared.space == StateSpace::constant ? Space::constant : Space::variable,
                              own ? "" : short_name(declared.name), declared.bytes);
    if (segment == nullptr)
      fail(Cause::bad_file, "The variable {} takes {}, and the interpreted GPU has {}. Use a smaller array.",
           printable(short_name(declared.name)), bytes_text(declared.bytes), bytes_text(Memory::capacity));
    segment->kind = MemoryKind::variable;
    segment->read_only = declared.space == StateSpace::constant;
    if (!own) memory.variables.try_emplace(key, segment);
    fresh.push_back(declared.name);
  }
  for (const std::string_view name : fresh) initialise(*variables_[name].first, *variables_[name].second);
  for (const Declaration& declared : module_.variables) {
    for (const Reference& reference : declared.initial.references) {
      const auto function = module_.functions.find(reference.symbol);
      if (function != module_.functions.end()) functions_in_tables_.push_back(&function->second);
    }
  }
  for (const auto& [symbol, function] : module_.functions) {
    if (function.is_kernel && function.is_defined) kernels_by_name_[source_name(symbol)] = &function;
  }
  if (module_.functions.contains("malloc")) memory.create_heap();
}

void Program::initialise(const Declaration& variable, Segment& segment) {
  const Contents& initial = variable.initial;
  if (initial.bytes.empty() || initial.bytes.size() > segment.bytes) return;
  std::memcpy(segment.data, initial.bytes.data(), initial.bytes.size());
  for (const Reference& reference : initial.references) {
    const std::uint64_t address =
        (address_of(reference.symbol).value_or(0) + reference.addend) >> reference.shift;
    std::memcpy(segment.data + reference.offset, &address, reference.bytes);
  }
}

const Function* Program::find_kernel(std::string_view symbol) const {
  const auto found = kernels_by_name_.find(source_name(symbol));
  return found != kernels_by_name_.end() ? found->second : nullptr;
}

const Kernel& Program::kernel(const Function& function) {
  const auto known = kernels_.find(&function);
  return known != kernels_.end() ? known->second
                                 : kernels_.emplace(&function, decode_kernel(*this, function)).first->second;
}

const Declaration* Program::variable(std::string_view symbol) const {
  const auto found = variables_.find(symbol);
  return found != variables_.end() ? found->second.first : nullptr;
}

std::optional<std::uint64_t> Program::address_of(std::string_view symbol) const {
  if (const auto found = variables_.find(symbol);
      found != variables_.end() && found->second.second != nullptr)
    return found->second.second->address;
  // From its name, so that a pointer which one build stores works in the other.
  if (module_.functions.contains(symbol))
    return window::functions | std::hash<std::string>()(source_name(symbol)) >> 8U << 4U;
  return std::nullopt;
}

}  // namespace warpglass::ptx
