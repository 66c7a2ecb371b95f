// Where the source's variables lie in a function's frame.
#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {

std::uint32_t Builder::statement_at(std::string_view label, std::uint32_t otherwise) const {
  const auto found = labels_.find({0, label});
  if (found == labels_.end()) return otherwise;
  return linker_->kernel.routines[routine_].first_statement +
         static_cast<std::uint32_t>(found->second.first - function_->statements.data());
}

void Builder::name_variables(Frame& frame) const {
  for (const SourceVariable& variable : variables_) {
    LocalSymbol local{&variable, statement_at(variable.scope_begin, frame.first_statement),
                      statement_at(variable.scope_end, frame.end_statement)};
    const auto add = [&](std::string_view name, std::size_t offset, bool in_memory) {
      const auto found = register_numbers_.find({0, name});
      if (found == register_numbers_.end() || !registers_[found->second].slot) return;
      const Register& holder = registers_[found->second];
      if (offset >= holder.bytes) return;
      const auto place = static_cast<unsigned>(4 * *holder.slot + offset);
      if (!variable.name.empty())
        frame.variables.push_back(
            {place,
             static_cast<unsigned>(in_memory ? std::min(variable.bytes, holder.bytes - offset)
                                             : holder.bytes),
             variable.name, in_memory});
      if (variable.bytes <= holder.bytes - offset && std::ranges::count(local.places, place) == 0)
        local.places.push_back(place);
    };
    if (!variable.symbol.empty()) add(variable.symbol, variable.offset, true);
    for (const std::string& name : variable.registers) add(name, 0, false);

    const auto& parameters = function_->parameters;
    const auto parameter = std::ranges::find(parameters, variable.symbol, &Declaration::name);
    if (function_->is_kernel && parameter != parameters.end() && variable.bytes <= parameter->bytes) {
      local.places = {
          static_cast<unsigned>(linker_->kernel.parameters[parameter - parameters.begin()].offset)};
      local.is_parameter = true;
    }
    if (!local.places.empty() && !variable.type.fields.empty()) frame.symbols.push_back(std::move(local));
  }
}

}  // namespace warpglass::ptx
