#include <bit>

#include "core/base/text.hpp"
#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {
namespace {

constexpr std::size_t most_parameter_bytes = 32'764;
constexpr std::size_t most_shared_arrays = 4096;
// CUDA gives a thread 1 KiB of stack unless it is asked for more. Here all of its registers lie there too.
constexpr std::size_t slots_for_recursion = 16'384;

}  // namespace

Linker::Linker(const Program& of, const Function& entry) : program(&of) {
  kernel.name = short_name(entry.name);
  kernel.line = entry.line;
  kernel.most_threads = entry.most_threads;
  for (const Declaration& parameter : entry.parameters) {
    kernel.parameters.push_back({rounded_up(kernel.parameter_bytes, parameter.alignment), parameter.bytes});
    kernel.parameter_bytes = kernel.parameters.back().offset + parameter.bytes;
    if (kernel.parameter_bytes > most_parameter_bytes)
      fail(Cause::invalid_launch, "The parameters of {} take over {} bytes, which is CUDA's limit.",
           printable(kernel.name), grouped(most_parameter_bytes));
  }
  kernel.constants.resize((kernel.parameter_bytes + 3) / 4);
  kernel.shared_arrays.push_back({{Space::shared}});
  routine_of(entry);
  for (const Function* function : of.functions_in_tables()) routine_of(*function);
}

Value Linker::constant(std::uint64_t bits, unsigned bytes) {
  const auto [place, fresh] = constants_.try_emplace(bits, kernel.constants.size());
  if (fresh)
    kernel.constants.insert(kernel.constants.end(),
                            {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U)});
  return {place->second, 0, bytes, true};
}

const Symbol* Linker::symbol_of(const Declaration& array) const {
  for (const auto& [function, variables] : program->debug_info()) {
    const auto found = std::ranges::find(variables, array.name, &SourceVariable::symbol);
    if (found != variables.end()) return &*found;
  }
  return nullptr;
}

Value Linker::shared_address(const Declaration& array, std::uint64_t offset, unsigned bytes) {
  const auto [place, fresh] =
      shared_arrays_.try_emplace(&array, array.bytes == 0 ? 0 : kernel.shared_arrays.size());
  require(place->second < most_shared_arrays);
  if (fresh && array.bytes != 0) {
    const std::size_t start = rounded_up(kernel.static_shared_bytes, array.alignment);
    kernel.static_shared_bytes = start + array.bytes;
    // Every array starts on a word, which lets it be read in whole words.
    const std::size_t end = kernel.shared_arrays.front().place;
    kernel.shared_arrays.push_back({{Space::shared, short_name(array.name), array.bytes}, end});
    kernel.shared_arrays.front().place += rounded_up(array.bytes, 16);
  }
  if (fresh && kernel.shared_arrays[place->second].symbol == nullptr)
    kernel.shared_arrays[place->second].symbol = symbol_of(array);
  const auto slot = static_cast<unsigned>(kernel.constants.size());
  kernel.constants.insert(kernel.constants.end(), {static_cast<std::uint32_t>(offset), 0});
  shared_constants_.emplace_back(slot, place->second);
  return {slot, 0, bytes, true};
}

// The driver sets it aside in every block, beyond what the kernel may use.
Value Linker::reserved_shared_address() {
  static const Declaration reserved{.name = "reserved", .space = StateSpace::shared, .bytes = 1024};
  const std::size_t declared = kernel.static_shared_bytes;
  const Value address = shared_address(reserved, 0, 4);
  kernel.static_shared_bytes = declared;
  return address;
}

std::size_t Linker::routine_of(const Function& function) {
  const auto [place, fresh] = routines_.try_emplace(&function, functions_.size());
  if (fresh) {
    functions_.push_back(&function);
    kernel.routines.emplace_back();
    if (function.is_defined && !function.is_kernel)
      kernel.routine_at_address[*program->address_of(function.name)] = place->second;
  }
  return place->second;
}

void Linker::note_call(std::size_t caller, std::optional<std::size_t> callee) {
  if (callee) calls_.emplace(caller, *callee);
  calls_indirectly_ = calls_indirectly_ || !callee;
}

// Along the deepest chain of calls.
std::size_t Linker::stack_slots() const {
  std::vector<std::size_t> callers(functions_.size());
  for (const auto& [caller, callee] : calls_) ++callers[callee];
  std::vector<std::size_t> open;
  for (std::size_t routine = 0; routine < callers.size(); ++routine) {
    if (callers[routine] == 0) open.push_back(routine);
  }
  std::vector<std::size_t> start(functions_.size());
  for (std::size_t i = 0; i < open.size(); ++i) {
    const std::size_t caller = open[i];
    for (auto call = calls_.lower_bound({caller, 0}); call != calls_.end() && call->first == caller; ++call) {
      start[call->second] = std::max(start[call->second], start[caller] + kernel.routines[caller].slots);
      if (--callers[call->second] == 0) open.push_back(call->second);
    }
  }
  std::size_t deepest = 0;
  for (std::size_t routine = 0; routine < start.size(); ++routine)
    deepest = std::max(deepest, start[routine] + kernel.routines[routine].slots_with_arguments);
  return deepest + (open.size() < start.size() || calls_indirectly_ ? slots_for_recursion : 0);
}

Kernel Linker::link() && {
  for (std::size_t routine = 0; routine < functions_.size(); ++routine)
    Builder(*this, *functions_[routine], routine).build();
  kernel.shared_shift =
      std::min(28U, 32U - static_cast<unsigned>(std::bit_width(kernel.shared_arrays.size())));
  for (const auto& [slot, array] : shared_constants_) kernel.constants[slot] += kernel.shared_address(array);
  kernel.stack_slots = stack_slots();
  if (kernel.stack_slots >> window::field_bits != 0)
    throw Failure(
        Cause::invalid_launch,
        "A thread's functions need more local memory together than CUDA allows. Use smaller arrays.")
        .on_line(kernel.line);
  return std::move(kernel);
}

Kernel decode_kernel(const Program& program, const Function& function) {
  return Linker(program, function).link();
}

}  // namespace warpglass::ptx
