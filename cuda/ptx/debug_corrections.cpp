#include "cuda/ptx/debug_corrections.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace warpglass::ptx {
namespace {

// The instructions that write each register.
using Definitions = std::map<std::string_view, std::vector<const Statement*>>;

// nvcc leaves out most bools that are set only once. Such a line ends by turning a predicate into a byte.
void add_omitted_bools(const Function& function, std::vector<SourceVariable>& variables) {
  const std::vector<Statement>& statements = function.statements;
  std::map<std::string_view, std::size_t> labels;
  for (std::size_t i = 0; i < statements.size(); ++i) labels.emplace(statements[i].label, i);
  const std::size_t described = variables.size();
  for (std::size_t i = 0; i + 1 < statements.size(); ++i) {
    const Statement& statement = statements[i];
    if (statement.opcode != "selp.u16" || statement.arguments.empty() ||
        statements[i + 1].line == statement.line)
      continue;
    SourceVariable variable{
        {"", statement.line, {1, {{.type = ValueType::uint8, .kind = Field::Kind::boolean}}}}, 1};
    variable.registers.emplace_back(statement.arguments[0].name);
    for (const SourceVariable& other : std::span(variables).first(described)) {
      if (!other.scope_begin.empty() && labels[other.scope_begin] < i && i < labels[other.scope_end] &&
          (variable.scope_begin.empty() || labels[other.scope_begin] > labels[variable.scope_begin]))
        std::tie(variable.scope_begin, variable.scope_end) = std::tie(other.scope_begin, other.scope_end);
    }
    variables.push_back(std::move(variable));
  }
}

// In `c ? a : b`, both are copied to one register, which the DWARF then gives as the place of both.
// `owners` counts the variables that each register is given to.
void drop_shared_registers(const Definitions& definitions,
                           const std::map<std::string, int, std::less<>>& owners, SourceVariable& variable) {
  const std::vector<std::string> own = variable.registers;
  const auto copies_own = [&](const Statement* statement) {
    return statement->opcode.starts_with("mov") && std::ranges::count(own, statement->arguments[1].name) != 0;
  };
  const auto copies_only_own = [&](const Statement* statement) {
    return copies_own(statement) && owners.find(statement->arguments[1].name)->second == 1;
  };
  std::erase_if(variable.registers, [&](const std::string& name) {
    const auto found = definitions.find(name);
    return found != definitions.end() && found->second.size() > 1 &&
           std::ranges::any_of(found->second, copies_own) &&
           !std::ranges::all_of(found->second, copies_only_own);
  });
}

// A bool may stay a predicate until a later line needs it as a number.
void use_predicates(const Definitions& definitions, SourceVariable& variable) {
  if (variable.type.fields.size() != 1 || variable.type.fields[0].kind != Field::Kind::boolean) return;
  for (std::string& name : variable.registers) {
    const auto found = definitions.find(name);
    if (found == definitions.end()) continue;
    const Statement& made = *found->second[0];
    if (made.opcode == "selp.u32" && made.arguments.size() == 4 && made.arguments[1].value == 1 &&
        made.arguments[1].kind == Argument::Kind::integer)
      name = made.arguments[3].name;
  }
}

}  // namespace

void correct_variables(const Function& function, std::vector<SourceVariable>& variables) {
  Definitions definitions;
  for (const Statement& statement : function.statements) {
    if (statement.arguments.size() >= 2) definitions[statement.arguments[0].name].push_back(&statement);
  }
  std::map<std::string, int, std::less<>> owners;
  for (const SourceVariable& variable : variables) {
    for (const std::string& name : std::set(variable.registers.begin(), variable.registers.end()))
      ++owners[name];
  }
  for (SourceVariable& variable : variables) {
    drop_shared_registers(definitions, owners, variable);
    use_predicates(definitions, variable);
  }
  add_omitted_bools(function, variables);
}

}  // namespace warpglass::ptx
