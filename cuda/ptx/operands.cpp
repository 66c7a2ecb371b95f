// The builder's names, registers and addresses.
#include <charconv>

#include "cuda/ptx/builder.hpp"
#include "cuda/ptx/vector_ops.hpp"

namespace warpglass::ptx {
namespace {

using Kind = Argument::Kind;

// The most that one instruction moves.
constexpr unsigned widest_move = 128;

bool is_literal(const Argument& argument) {
  return argument.kind >= Kind::integer && argument.kind <= Kind::real;
}

}  // namespace

template <class Entry>
const Entry* Builder::look_up(const std::map<Name, Entry>& table, std::string_view name) const {
  for (unsigned scope = statement_->scope;; scope = function_->outer_scope[scope]) {
    if (const auto found = table.find({scope, name}); found != table.end()) return &found->second;
    if (scope == 0) return nullptr;
  }
}

const Declaration* Builder::declaration_of(std::string_view name) const {
  const auto* const exact = look_up(declarations_, name);
  const Declaration* best = exact != nullptr && (*exact)->numbered == 0 ? *exact : nullptr;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  std::size_t number = 0;
  if (digits < name.size() && std::from_chars(name.begin() + digits, name.end(), number).ec == std::errc()) {
    const auto* const range = look_up(declarations_, name.substr(0, digits));
    if (range != nullptr && number < (*range)->numbered && (best == nullptr || (*range)->scope > best->scope))
      best = *range;
  }
  return best != nullptr ? best : linker_->program->variable(name);
}

unsigned Builder::register_of(const Declaration& declared, std::string_view name) {
  const auto [place, fresh] = register_numbers_.try_emplace({declared.scope, name}, registers_.size());
  if (fresh)
    registers_.push_back(
        {declared.bytes, declared.space == StateSpace::local || named_registers_.contains(name)});
  return place->second;
}

Value Builder::temporary(unsigned bytes) {
  require(bytes != 0 && bytes <= widest_move);
  registers_.push_back({bytes});
  return {static_cast<unsigned>(registers_.size() - 1), 0, bytes, false, true};
}

Value Builder::carry_flag() {
  if (!carry_) carry_ = temporary(4);
  return *carry_;
}

bool Builder::is_frame_pointer(const Argument& argument) const {
  return depot_ != nullptr && argument.kind == Kind::name &&
         (argument.name == "%SP" || argument.name == "%SPL");
}

bool Builder::is_predicate(const Argument& argument) const {
  const Declaration* declared = declaration_of(argument.name);
  return declared != nullptr && declared->type == Type::pred;
}

// Each named array gets addresses of its own, so that an overrun does not pass for an access to the next.
Value Builder::local_address(const Declaration& declared, std::uint64_t offset) {
  Array array{{Space::local, "", declared.bytes}};
  for (const SourceVariable& variable : variables_) {
    if (variable.symbol == declared.name && variable.offset == offset && offset < declared.bytes &&
        variable.bytes != 0 && variable.bytes <= declared.bytes - offset &&
        (array.name.empty() || variable.bytes > array.bytes))
      array = {{Space::local, variable.name, variable.bytes}, variable.offset};
  }
  std::vector<Array>& all = linker_->kernel.local_arrays;
  require(all.size() >> window::field_bits == 0);
  const auto [known, fresh] =
      local_arrays_.try_emplace({&declared, array.name.empty() ? SIZE_MAX : offset},
                                LocalArray{all.size(), register_of(declared, declared.name)});
  registers_[known->second.in_register].pinned = true;
  if (fresh) all.push_back(array);
  const Value result = temporary(8);
  emit(run_local_address, Effect::compute, result).immediate =
      static_cast<std::int64_t>((window::local | known->second.number << window::array_shift) +
                                window::local_middle + offset - array.place);
  return result;
}

Value Builder::address_in_frame(std::uint64_t offset) { return local_address(*depot_, offset); }

Value Builder::address_of(const Argument& symbol, unsigned bytes) {
  const Declaration* declared = declaration_of(symbol.name);
  const auto& parameters = function_->parameters;
  if (declared != nullptr && declared->space == StateSpace::shared)
    return linker_->shared_address(*declared, symbol.value, bytes);
  require(bytes == 8);
  if (function_->is_kernel && declared >= parameters.data() &&
      declared < parameters.data() + parameters.size() && declared != nullptr)
    return constant(
        window::parameters + linker_->kernel.parameters[declared - parameters.data()].offset + symbol.value,
        8);
  if (declared != nullptr && declared->space <= StateSpace::local)
    return local_address(*declared, symbol.value);
  const auto address = linker_->program->address_of(symbol.name);
  require(address.has_value());
  const auto& functions = linker_->program->module().functions;
  if (const auto function = functions.find(symbol.name);
      function != functions.end() && !function->second.is_kernel)
    linker_->routine_of(function->second);
  return constant(*address + symbol.value, 8);
}

Value Builder::read(const Argument& argument, Type type) {
  const unsigned bytes = size_of(type);
  require(bytes != 0);
  if (is_literal(argument) && bytes <= 8) return constant(literal_as(argument, type), bytes);
  require(argument.kind == Kind::name);
  if (is_frame_pointer(argument) && bytes <= 8) return address_in_frame(argument.value).part(0, bytes);
  const Declaration* declared = declaration_of(argument.name);
  std::optional<Value> value =
      declared == nullptr ? read_special_register(*this, argument.name) : std::nullopt;
  if (declared != nullptr && declared->space == StateSpace::reg)
    value = Value{register_of(*declared, argument.name), 0, static_cast<unsigned>(declared->bytes)};
  if (!value) {
    require(bytes <= 8);
    return address_of(argument, bytes);
  }
  require(value->bytes >= bytes && argument.value == 0);
  return argument.negated ? compute("not.b32", temporary(4), {*value}) : value->part(0, bytes);
}

Value Builder::target(const Argument& argument, unsigned bytes) {
  require(argument.kind == Kind::name);
  if (argument.name == "_") return temporary(bytes);
  const Declaration* declared = declaration_of(argument.name);
  require(declared != nullptr && declared->space == StateSpace::reg && bytes != 0 &&
          declared->bytes >= bytes && declared->bytes <= std::max(bytes, 8U));
  return {register_of(*declared, argument.name), 0, static_cast<unsigned>(declared->bytes), false, true};
}

void Builder::assign(Value to, Value from, bool is_signed) {
  const VectorOps& vectors = vector_ops();
  const bool in_memory = std::ranges::any_of(std::array{to, from}, [&](Value value) {
    const auto depot =
        depot_ != nullptr ? register_numbers_.find({0, depot_->name}) : register_numbers_.end();
    return !value.constant && depot != register_numbers_.end() && value.number == depot->second;
  });
  const auto move = [&](Run run, Value result, Value source) {
    emit(run, Effect::move, result, {source}).touches_local_memory = in_memory;
  };
  if (to.bytes < 4 && !to.whole) {
    move(vectors.insert, to, from.part(0, to.bytes));
    return;
  }
  if (from.bytes < to.bytes || from.offset % 4 != 0) {
    require(from.bytes <= 4 && to.bytes <= 8);
    move(is_signed ? vectors.sign_extend : vectors.zero_extend, to, from);
    return;
  }
  for (unsigned done = 0; done < to.bytes; done += widest_move) {
    const unsigned bytes = std::min(to.bytes - done, widest_move);
    move(bytes <= 4 ? vectors.copy_one : vectors.copy, to.part(done, bytes), from.part(done, bytes));
  }
}

Value Builder::widened(Value value, bool is_signed) {
  if (value.bytes >= 4) return value;
  const Value wide = temporary(4);
  assign(wide, value, is_signed);
  return wide;
}

Value Builder::packed(const Argument& list, Type type) {
  if (list.kind != Kind::list) return read(list, type);
  const unsigned each = size_of(type);
  const Value all = temporary(static_cast<unsigned>(std::min<std::size_t>(list.items.size(), 999)) * each);
  for (unsigned i = 0; i < list.items.size(); ++i)
    assign(all.part(i * each, each),
           list.items[i].name == "_" ? constant(0, each) : read(list.items[i], type));
  return all;
}

void Builder::unpack(const Argument& list, Type type, Value from) {
  const unsigned each = size_of(type);
  const auto items = list.kind == Kind::list ? std::span(list.items) : std::span(&list, 1);
  require(items.size() * each == from.bytes);
  for (unsigned i = 0; i < items.size(); ++i) {
    if (items[i].name != "_") assign(target(items[i], each), from.part(i * each, each), is_signed(type));
  }
}

Address Builder::address(const Argument& argument, bool in_shared) {
  require(argument.kind == Kind::address && argument.items.size() == 1);
  const Argument& inside = argument.items[0];
  if (is_literal(inside)) return {constant(inside.value, 8), 0, in_shared};
  const Declaration* declared = inside.kind == Kind::name ? declaration_of(inside.name) : nullptr;
  in_shared = in_shared || (declared != nullptr && declared->space == StateSpace::shared);
  return {read({inside.kind, false, inside.name}, in_shared ? Type::u32 : Type::u64),
          static_cast<std::int64_t>(inside.value), in_shared};
}

std::optional<Value> Builder::in_frame(const Argument& address, unsigned bytes) {
  if (address.kind != Kind::address || address.items.size() != 1) return std::nullopt;
  const Argument& inside = address.items[0];
  const Declaration* declared = is_frame_pointer(inside) ? depot_ : declaration_of(inside.name);
  if (declared == nullptr || (declared->space != StateSpace::param && declared->space != StateSpace::local) ||
      bytes > declared->bytes || inside.value > declared->bytes - bytes ||
      inside.value % std::min(bytes, 4U) != 0)
    return std::nullopt;
  const auto offset = static_cast<unsigned>(inside.value);
  const auto& parameters = function_->parameters;
  if (!function_->is_kernel || declared < parameters.data() ||
      declared >= parameters.data() + parameters.size())
    return Value{register_of(*declared, declared->name), offset, bytes};
  const auto start = static_cast<unsigned>(linker_->kernel.parameters[declared - parameters.data()].offset);
  if ((start + offset) % std::min(bytes, 4U) != 0) return std::nullopt;
  return Value{0, start + offset, bytes, true};
}

Value Builder::passed(const Argument& argument) {
  if (is_literal(argument)) return constant(argument.value, argument.kind == Kind::real ? 8 : 4);
  const Declaration* declared = declaration_of(argument.name);
  require(declared != nullptr && declared->space <= StateSpace::param && declared->bytes != 0 &&
          declared->bytes <= 1U << 20U);
  return {register_of(*declared, argument.name), 0, static_cast<unsigned>(declared->bytes), false, true};
}

std::size_t Builder::block_of(const Argument& label) {
  const auto* const found = look_up(labels_, label.name);
  require(found != nullptr);
  return found->second;
}

const std::vector<Argument>& Builder::targets_of(const Argument& label) const {
  const auto* const found = look_up(labels_, label.name);
  require(found != nullptr);
  return found->first->arguments;
}

}  // namespace warpglass::ptx
