// Decodes arithmetic, logic, comparisons and conversions: into a vector instruction where there is one, and
// else into a loop over the lanes.
#include <fmt/format.h>

#include <cfenv>

#include "cuda/ptx/builder.hpp"
#include "cuda/ptx/floats.hpp"
#include "cuda/ptx/instructions/scalars.hpp"
#include "cuda/ptx/warp.hpp"

namespace warpglass::ptx {
namespace {

using Sources = std::array<Value, 4>;

template <bool Pairs>
const Op* run_lanes(Warp& warp, const Op* op) {
  const Rounding rounding = op->form.rounding;
  const bool directed =
      rounding != Rounding::nearest && rounding != Rounding::nearest_away && !op->form.has(Form::to_integer);
  if (directed)
    std::fesetround(std::array{0, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[static_cast<std::size_t>(rounding)]);
  for_lanes(warp.active, [&](unsigned lane) {
    Inputs inputs{};
    for (std::size_t i = 0; i < inputs.size() && op->sources[i].bytes != 0; ++i)
      inputs[i] = warp.value(op->sources[i], lane);
    warp.set(op->result, lane,
             Pairs ? for_both_halves(op->scalar, op->form, inputs) : op->scalar(op->form, inputs));
  });
  if (directed) std::fesetround(FE_TONEAREST);
  return op + 1;
}

Op& emit_scalar(Builder& builder, Scalar function, const Form& form, Value result, const Sources& sources,
                bool pairs = false) {
  require(result.bytes <= 8 &&
          std::ranges::all_of(sources, [](const Value& source) { return source.bytes <= 8; }));
  Op& op = builder.emit(pairs ? run_lanes<true> : run_lanes<false>, Effect::compute, result,
                        {sources[0], sources[1], sources[2], sources[3]});
  op.scalar = function;
  op.form = form;
  return op;
}

Run vector_form(const std::string& opcode) {
  const auto& table = vector_ops().by_opcode;
  const auto found = table.find(opcode);
  return found != table.end() ? found->second : nullptr;
}

// Narrow integers are worked on as 32 bits. Only where their upper bits matter are those made right first.
Op* emit_vector(Builder& builder, const std::string& name, Type type, Value result, Sources sources) {
  if (is_pair(type) || (is_float(type) && size_of(type) < 4) || size_of(type) > 8) return nullptr;
  const unsigned bits = std::max(bits_of(type), 32U);
  Run run = vector_form(is_float(type) ? fmt::format("{}.{}", name, info(type).name)
                                       : fmt::format("{}.b{}", name, bits));
  const bool needs_upper_bits = run == nullptr || name.starts_with("setp");
  if (run == nullptr && !is_float(type))
    run = vector_form(fmt::format("{}.{}{}", name, is_signed(type) ? 's' : 'u', bits));
  if (run == nullptr) return nullptr;
  for (Value& source : sources) {
    if (source.bytes != 0 && needs_upper_bits) source = builder.widened(source, is_signed(type));
  }
  return &builder.emit(run, Effect::compute, result, {sources[0], sources[1], sources[2], sources[3]});
}

Op* emit_vector_operation(Builder& builder, std::string name, const Form& form, Value result,
                          Sources sources) {
  if ((form.flags & ~(Form::high | Form::wide)) != 0 || form.rounding > Rounding::zero || form.mode != 0)
    return nullptr;
  if (form.rounding == Rounding::zero) name += ".rz";
  if (is_float(form.type))
    return emit_vector(builder, name == "mad" ? "fma" : name, form.type, result, sources);
  const bool narrow = size_of(form.type) < 4;
  if (narrow && (form.has(Form::high) || name == "bfe" || name == "prmt")) return nullptr;
  if (narrow && form.has(Form::wide)) {
    for (Value& factor : std::span(sources).first(2)) factor = builder.widened(factor, is_signed(form.type));
  }
  if (form.has(Form::high)) name += ".hi";
  if (name == "mul" || name == "mad") name += form.has(Form::wide) && !narrow ? ".wide" : ".lo";
  return emit_vector(builder, name, form.type, result, sources);
}

Type operand_type(char letter, const Form& form) {
  if (letter == 'w' && form.has(Form::wide)) return size_of(form.type) == 2 ? Type::b32 : Type::b64;
  if (letter == 'p') return Type::pred;
  return letter == 'u' ? Type::u32 : form.type;
}

Value exact_target(Builder& builder, const Argument& argument, unsigned bytes) {
  const Value result = builder.target(argument, bytes);
  require(result.bytes == bytes);
  return result;
}

Effect effect_of(std::string_view name, const ScalarOp& operation, Type type) {
  if (type == Type::f64 && operation.arithmetic != 0) return Effect::compute_double;
  if (!is_float(type) && (name == "div" || name == "rem")) return Effect::divide;
  constexpr std::array<std::string_view, 9> picking{"and",  "or",  "shl", "shr", "shf",
                                                    "prmt", "bfe", "bfi", "lop3"};
  return std::ranges::find(picking, name) != picking.end() ? Effect::pick_bits : Effect::compute;
}

void decode_operation(Builder& builder, Opcode& opcode) {
  const std::string_view name = opcode.mnemonic;
  Form form = opcode.take_form();
  if (name == "prmt")
    form.mode = opcode.take_one_of({"", "f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}).value_or(0);
  if (name == "testp")
    form.mode =
        opcode.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}).value_or(0);
  const ScalarOp& operation = find_scalar_op(name, form.type);
  require(opcode.size() == operation.operands.size() &&
          (!form.has(Form::wide) || size_of(form.type) == 2 || size_of(form.type) == 4));
  Sources sources{};
  for (std::size_t i = 1; i < opcode.size(); ++i)
    sources[i - 1] = builder.read(opcode[i], operand_type(operation.operands[i], form));
  const Value result = exact_target(builder, opcode[0], size_of(operand_type(operation.operands[0], form)));
  // As a move, it tells the observers exactly which bytes it keeps.
  if (name == "and" && opcode[2].kind == Argument::Kind::integer &&
      (opcode[2].value == 0xFF || opcode[2].value == 0xFFFF) && form.type != Type::pred && result.bytes > 1) {
    builder.assign(result, sources[0].part(0, opcode[2].value == 0xFF ? 1 : 2));
    return;
  }
  Op* op = nullptr;
  // Most addresses are made so.
  if (const std::uint64_t factor =
          name == "mul" && opcode[2].kind == Argument::Kind::integer ? opcode[2].value : 0;
      form.flags == Form::wide && size_of(form.type) == 4 && std::has_single_bit(factor) && factor > 1 &&
      factor <= INT32_MAX)
    op = emit_vector(builder, "shl.wide", form.type, result,
                     {sources[0], builder.constant(std::countr_zero(factor))});
  if (op == nullptr) op = emit_vector_operation(builder, std::string(name), form, result, sources);
  if (op == nullptr)
    op = &emit_scalar(builder, operation.function, form, result, sources, is_pair(form.type));
  op->effect = effect_of(name, operation, form.type);
  op->arithmetic =
      is_pair(form.type) ? 2 * std::max<std::uint16_t>(operation.arithmetic, 1) : operation.arithmetic;
}

// add.cc, addc, subc, mad.cc, madc and the like.
void decode_with_carry(Builder& builder, Opcode& opcode, bool sets_carry) {
  const std::string_view name = opcode.mnemonic;
  Form form = opcode.take_form();
  require(!is_float(form.type) && !is_pair(form.type));
  Sources sources{builder.read(opcode[1], form.type), builder.read(opcode[2], form.type),
                  name.ends_with('c') ? builder.carry_flag() : builder.constant(0)};
  if (name.starts_with("mad")) {
    const Value product = builder.temporary(size_of(form.type));
    emit_scalar(builder, find_scalar_op("mul", form.type).function, form, product, {sources[0], sources[1]});
    sources = {product, builder.read(opcode[3], form.type), sources[2]};
  }
  if (name.starts_with("sub")) form.flags |= Form::negated;
  const Value carry = builder.temporary(4);
  if (sets_carry) emit_scalar(builder, carry_of_sum, form, carry, sources);
  emit_scalar(builder, sum_with_carry, form, exact_target(builder, opcode[0], size_of(form.type)), sources);
  if (sets_carry) builder.assign(builder.carry_flag(), carry);
}

Value emit_comparison(Builder& builder, Comparison comparison, Form form, Value result, Value a, Value b) {
  constexpr std::array names{"eq",  "ne",  "lt",  "le",  "lt",  "le",  "equ",
                             "neu", "ltu", "leu", "ltu", "leu", "num", "nan"};
  form.mode = static_cast<std::uint8_t>(comparison);
  const bool swapped = comparison < Comparison::num && form.mode % 6 >= 4;
  if (form.flags != 0 || emit_vector(builder, std::string("setp.") + names[form.mode], form.type, result,
                                     swapped ? Sources{b, a} : Sources{a, b}) == nullptr) {
    const Scalar function = [](const Form& f, const Inputs& in) {
      return 0 - static_cast<std::uint64_t>(
                     compare(static_cast<Comparison>(f.mode), f.type, f.has(Form::flush), in[0], in[1]));
    };
    emit_scalar(builder, function, form, result, {a, b});
  }
  return result;
}

Comparison take_comparison(Opcode& opcode) {
  if (const auto without_sign = opcode.take_one_of({"lo", "ls", "hi", "hs"}))
    return static_cast<Comparison>(*without_sign + 2);
  const auto comparison = opcode.take_one_of(
      {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"});
  require(comparison.has_value());
  return static_cast<Comparison>(*comparison);
}

// What `set` gives where the comparison holds, for one half if the sources are pairs.
void emit_set(Builder& builder, Type type, Value result, const std::vector<Value>& predicates) {
  const Type each = is_pair(type) ? info(type).half : type;
  const auto bytes = static_cast<unsigned>(result.bytes / predicates.size());
  const Value one = builder.constant(is_float(each) ? encode_float(each, 1) : ~0U);
  for (unsigned i = 0; i < predicates.size(); ++i) {
    const Value chosen =
        builder.compute("selp.b32", builder.temporary(4), {one, builder.constant(0), predicates[i]});
    builder.assign(result.part(i * bytes, bytes), chosen.part(0, bytes));
  }
}

void decode_comparison(Builder& builder, Opcode& opcode) {
  const Comparison comparison = take_comparison(opcode);
  const auto combination = opcode.take_one_of({"and", "or", "xor"});
  Form form = opcode.take_form();
  const bool to_predicates = opcode.mnemonic == "setp";
  const Type result_type = to_predicates ? Type::pred : std::exchange(form.type, form.second);
  const Value a = builder.read(opcode[1], form.type);
  const Value b = builder.read(opcode[2], form.type);
  if (to_predicates && !combination && opcode[0].kind == Argument::Kind::name && !is_pair(form.type)) {
    emit_comparison(builder, comparison, form, exact_target(builder, opcode[0], 4), a, b);
    return;
  }
  std::vector<Value> predicates;
  if (is_pair(form.type)) {
    form.type = info(form.type).half;
    require(size_of(form.type) == 2);
    for (const unsigned byte : {0U, 2U})
      predicates.push_back(
          emit_comparison(builder, comparison, form, builder.temporary(4), a.part(byte, 2), b.part(byte, 2)));
  } else {
    predicates.push_back(emit_comparison(builder, comparison, form, builder.temporary(4), a, b));
    if (opcode[0].kind == Argument::Kind::list)
      predicates.push_back(builder.compute("not.b32", builder.temporary(4), {predicates[0]}));
  }
  for (Value& predicate : predicates) {
    if (combination)
      builder.compute(std::array{"and.b32", "or.b32", "xor.b32"}[*combination], predicate,
                      {predicate, builder.read(opcode[3], Type::pred)});
  }
  if (!to_predicates) {
    require(size_of(result_type) <= 4 && size_of(result_type) >= 2 * predicates.size());
    emit_set(builder, result_type, exact_target(builder, opcode[0], size_of(result_type)), predicates);
    return;
  }
  const auto targets =
      opcode[0].kind == Argument::Kind::list ? std::span(opcode[0].items) : std::span(&opcode[0], 1);
  require(targets.size() == predicates.size());
  for (std::size_t i = 0; i < targets.size(); ++i)
    builder.assign(exact_target(builder, targets[i], 4), predicates[i]);
}

void decode_selection(Builder& builder, Opcode& opcode) {
  const Form form = opcode.take_form();
  const bool by_sign = opcode.mnemonic == "slct";
  Value condition = builder.read(opcode[3], by_sign ? form.second : Type::pred);
  if (by_sign)
    condition = emit_comparison(builder, Comparison::ge, {.type = form.second, .flags = form.flags},
                                builder.temporary(4), condition, builder.constant(0, condition.bytes));
  const Value a = builder.read(opcode[1], form.type);
  const Value b = builder.read(opcode[2], form.type);
  require(a.bytes <= 8);
  builder.compute(a.bytes == 8 ? "selp.b64" : "selp.b32", exact_target(builder, opcode[0], a.bytes),
                  {a, b, condition});
}

bool emit_vector_conversion(Builder& builder, const Form& form, Value result, Value source) {
  const bool integers = !is_float(form.type) && !is_float(form.second);
  const unsigned bytes = size_of(form.type);
  if (integers && form.flags == 0 && (bytes <= source.bytes || bytes == result.bytes)) {
    builder.assign(result, source.part(0, std::min(bytes, source.bytes)),
                   is_signed(bytes <= source.bytes ? form.type : form.second));
    return true;
  }
  const bool to_integer = form.has(Form::to_integer);
  if (integers || result.bytes != bytes || is_pair(form.second) ||
      (form.flags & ~(Form::to_integer | Form::saturate)) != 0 ||
      (form.rounding != Rounding::nearest && !to_integer) || form.rounding == Rounding::nearest_away)
    return false;
  // Every narrower integer fits an int.
  const Type from = !is_float(form.second) && source.bytes < 4 ? Type::s32 : form.second;
  const Run run = vector_form(fmt::format(
      "cvt{}{}.{}.{}",
      to_integer ? std::array{".rni", ".rzi", ".rmi", ".rpi"}[static_cast<std::size_t>(form.rounding)] : "",
      form.has(Form::saturate) ? ".sat" : "", info(form.type).name, info(from).name));
  if (run != nullptr)
    builder.emit(run, Effect::compute, result, {builder.widened(source, is_signed(form.second))});
  return run != nullptr;
}

void decode_conversion(Builder& builder, Opcode& opcode) {
  const bool packs = opcode.take("pack");
  const Form form = opcode.take_form();
  Sources sources{builder.read(opcode[1], form.second)};
  if (opcode.size() > 2) sources[1] = builder.read(opcode[2], form.second);
  if (opcode.size() > 3) sources[2] = builder.read(opcode[3], Type::b32);
  const Value result = builder.target(opcode[0], packs ? 4 : size_of(form.type));
  require(size_of(form.type) != 0 && size_of(form.type) <= (packs ? 2 : 8));
  if (packs || !emit_vector_conversion(builder, form, result, sources[0]))
    emit_scalar(builder, packs ? convert_and_pack : convert, form, result, sources);
}

bool decode_video(Builder& builder, Opcode& opcode) {
  constexpr std::array<std::string_view, 6> names{"vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax"};
  const std::string_view name = opcode.mnemonic;
  const auto* const found = std::ranges::find(names, name.substr(0, name.size() - 1));
  if (found == names.end() || (name.back() != '2' && name.back() != '4')) return false;
  Form form = opcode.take_form();
  form.mode = static_cast<std::uint8_t>(found - names.begin());
  if (opcode.take("add")) form.flags |= Form::accumulate;
  const auto source = [&](std::size_t i) { return builder.read(opcode[i], Type::b32); };
  emit_scalar(builder, name.back() == '4' ? video_operation<8> : video_operation<16>, form,
              exact_target(builder, opcode[0], 4), {source(1), source(2), source(3)})
      .arithmetic = static_cast<std::uint16_t>(name.back() - '0');
  return true;
}

bool is_operation(std::string_view name) {
  return std::ranges::count(integer_scalar_ops(), name, &ScalarOp::mnemonic) +
             std::ranges::count(float_scalar_ops(), name, &ScalarOp::mnemonic) !=
         0;
}

}  // namespace

const ScalarOp& find_scalar_op(std::string_view mnemonic, Type type) {
  const std::span<const ScalarOp> operations = is_float(type) ? float_scalar_ops() : integer_scalar_ops();
  const auto found = std::ranges::find(operations, mnemonic, &ScalarOp::mnemonic);
  require(found != operations.end() && type != Type::none && size_of(type) <= 8);
  return *found;
}

std::uint64_t for_both_halves(Scalar function, Form form, const Inputs& inputs) {
  form.type = info(form.type).half;
  const unsigned bits = bits_of(form.type);
  const auto half = [&](unsigned shift) {
    Inputs halves = inputs;
    for (std::uint64_t& input : halves) input = input >> shift & low_bits(bits);
    return (function(form, halves) & low_bits(bits)) << shift;
  };
  return half(0) | half(bits);
}

bool decode_arithmetic(Builder& builder, Opcode& opcode) {
  const std::string_view name = opcode.mnemonic;
  if (const bool sets_carry = opcode.take("cc");
      sets_carry || name == "addc" || name == "subc" || name == "madc") {
    decode_with_carry(builder, opcode, sets_carry);
  } else if (name == "setp" || name == "set") {
    decode_comparison(builder, opcode);
  } else if (name == "selp" || name == "slct") {
    decode_selection(builder, opcode);
  } else if (name == "cvt") {
    decode_conversion(builder, opcode);
  } else if (is_operation(name)) {
    decode_operation(builder, opcode);
  } else {
    return decode_video(builder, opcode);
  }
  return true;
}

}  // namespace warpglass::ptx
