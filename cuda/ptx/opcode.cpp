#include "cuda/ptx/opcode.hpp"

#include <ranges>

namespace warpglass::ptx {

Opcode::Opcode(const Statement& statement) : arguments_(&statement.arguments) {
  for (const auto part : std::views::split(std::string_view(statement.opcode), '.'))
    modifiers_.emplace_back(part.begin(), part.end());
  mnemonic = modifiers_.front();
  modifiers_.erase(modifiers_.begin());
}

bool Opcode::take(std::string_view modifier) { return take_one_of({modifier}).has_value(); }

std::optional<std::uint8_t> Opcode::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto own = std::ranges::find_first_of(modifiers_, modifiers);
  if (own == modifiers_.end()) return std::nullopt;
  const auto place = std::ranges::find(modifiers, *own) - modifiers.begin();
  modifiers_.erase(own);
  return static_cast<std::uint8_t>(place);
}

void Opcode::drop(std::initializer_list<std::string_view> modifiers) {
  while (take_one_of(modifiers)) {
  }
}

std::string_view Opcode::take_starting(std::string_view start) {
  const auto own =
      std::ranges::find_if(modifiers_, [&](std::string_view each) { return each.starts_with(start); });
  if (own == modifiers_.end()) return {};
  const std::string_view rest = own->substr(start.size());
  modifiers_.erase(own);
  return rest;
}

Type Opcode::take_type() {
  const auto own =
      std::ranges::find_if(modifiers_, [](std::string_view each) { return type_named(each) != Type::none; });
  if (own == modifiers_.end()) return Type::none;
  const Type type = type_named(*own);
  modifiers_.erase(own);
  return type;
}

Form Opcode::take_form() {
  Form form{take_type(), take_type(), take_type()};
  if (const auto rounding = take_one_of({"rni", "rzi", "rmi", "rpi"})) {
    form.rounding = static_cast<Rounding>(*rounding);
    form.flags |= Form::to_integer;
  }
  if (const auto rounding = take_one_of({"rn", "rz", "rm", "rp", "rna"}))
    form.rounding = static_cast<Rounding>(*rounding);
  constexpr std::array<std::pair<std::string_view, Form::Flag>, 12> flags{{{"ftz", Form::flush},
                                                                           {"sat", Form::saturate},
                                                                           {"relu", Form::relu},
                                                                           {"NaN", Form::keep_nan},
                                                                           {"satfinite", Form::finite},
                                                                           {"xorsign", Form::xor_sign},
                                                                           {"approx", Form::approximate},
                                                                           {"hi", Form::high},
                                                                           {"wide", Form::wide},
                                                                           {"clamp", Form::clamp},
                                                                           {"r", Form::right},
                                                                           {"shiftamt", Form::shift_amount}}};
  for (const auto& [name, flag] : flags) {
    if (!modifiers_.empty() && take(name)) form.flags |= flag;
  }
  if (form.has(Form::xor_sign)) take("abs");
  drop({"lo", "wrap", "l", "full", "noftz"});
  return form;
}

}  // namespace warpglass::ptx
