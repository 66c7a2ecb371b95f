// Each operation is done in doubles and rounded once more, which gives the same as rounding once: a double
// has over twice the digits of a float. The caller sets the processor's rounding mode.
#include <algorithm>
#include <bit>
#include <cmath>

#include "cuda/ptx/floats.hpp"
#include "cuda/ptx/instructions/scalars.hpp"

namespace warpglass::ptx {
namespace {

using u64 = std::uint64_t;

double number(const Form& form, u64 bits) { return decode_float(form.type, bits, form.has(Form::flush)); }

u64 sign_bit(Type type) { return u64{1} << (bits_of(type) - 1); }

u64 result(const Form& form, double value) {
  if (form.has(Form::saturate)) value = value > 0 ? std::min(value, 1.0) : 0;
  if (form.has(Form::relu) && !std::isnan(value) && std::signbit(value)) value = 0;
  // A result is a denormal if it would be one after rounding to all of the type's digits.
  if (form.has(Form::flush) && std::abs(value) < 1e-4 &&
      std::abs(decode_float(form.type, encode_float(form.type, 2 * value, form.rounding))) <
          std::ldexp(2.0, least_exponent(form.type)))
    value = std::copysign(0.0, value);
  return encode_float(form.type, value, form.rounding, form.has(Form::finite));
}

template <auto Function>
u64 unary(const Form& form, const Inputs& in) {
  return result(form, Function(number(form, in[0])));
}

template <auto Function>
u64 binary(const Form& form, const Inputs& in) {
  return result(form, Function(number(form, in[0]), number(form, in[1])));
}

u64 multiply_add(const Form& form, const Inputs& in) {
  const double a = number(form, in[0]);
  const double b = number(form, in[1]);
  const double c = number(form, in[2]);
  const double sum = std::fma(a, b, c);
  if (form.type == Type::f64 || form.rounding != Rounding::nearest || !std::isfinite(sum))
    return result(form, sum);
  // The product is exact. If the sum is not, an odd last digit keeps it from passing for a tie.
  const double from_c = sum - a * b;
  const double lost = (a * b - (sum - from_c)) + (c - from_c);
  const bool needs_nudge = lost != 0 && std::bit_cast<u64>(sum) % 2 == 0;
  return result(form, needs_nudge ? std::nextafter(sum, std::copysign(INFINITY, lost)) : sum);
}

u64 divide(const Form& form, const Inputs& in) {
  const double b = number(form, in[1]);
  // The approximate division multiplies by a reciprocal, which has no denormals.
  if (form.has(Form::approximate) && std::abs(b) > 0x1p126)
    return result(form, number(form, in[0]) * std::copysign(0.0, b));
  return result(form, number(form, in[0]) / b);
}

template <bool Least>
u64 extreme(const Form& form, const Inputs& in) {
  double a = number(form, in[0]);
  double b = number(form, in[1]);
  const bool signs_differ = std::signbit(a) != std::signbit(b);
  if (form.has(Form::xor_sign)) std::tie(a, b) = std::pair(std::abs(a), std::abs(b));
  if (std::isnan(a) && std::isnan(b)) return result(form, b + b);
  if (form.has(Form::keep_nan) && std::isunordered(a, b)) return result(form, NAN);
  const bool a_is_less = a < b || (a == b && std::signbit(a));
  const double chosen = std::isnan(b) || (!std::isnan(a) && a_is_less == Least) ? a : b;
  return result(form, form.has(Form::xor_sign) && signs_differ ? -chosen : chosen);
}

// Form::mode is one of finite, infinite, number, notanumber, normal and subnormal.
u64 test(const Form& form, const Inputs& in) {
  const double a = number(form, in[0]);
  const bool denormal = a != 0 && std::abs(a) < std::ldexp(1.0, least_exponent(form.type));
  const std::array holds{
      std::isfinite(a), std::isinf(a), !std::isnan(a), std::isnan(a), std::isfinite(a) && !denormal,
      denormal};
  return holds.at(form.mode) ? ~u64{0} : 0;
}

// These two approximations of doubles see and give only the upper 32 bits.
template <auto Function>
u64 coarse_for_doubles(const Form& form, const Inputs& in) {
  if (form.type != Type::f64 || !form.has(Form::approximate) || !form.has(Form::flush))
    return unary<Function>(form, in);
  const u64 bits = unary<Function>(form, {in[0] & ~low_bits(32)});
  return std::isnan(std::bit_cast<double>(bits)) ? low_bits(31) << 32U : bits & ~low_bits(32);
}

constexpr std::array<ScalarOp, 20> operations{{
    {"add", "ttt", binary<[](double a, double b) { return a + b; }>, 1},
    {"sub", "ttt", binary<[](double a, double b) { return a - b; }>, 1},
    {"mul", "ttt", binary<[](double a, double b) { return a * b; }>, 1},
    {"fma", "tttt", multiply_add, 2},
    {"mad", "tttt", multiply_add, 2},
    {"div", "ttt", divide, 1},
    {"min", "ttt", extreme<true>, 1},
    {"max", "ttt", extreme<false>, 1},
    {"abs", "tt", unary<[](double a) { return std::isnan(a) ? a + a : std::abs(a); }>},
    {"neg", "tt", unary<[](double a) { return std::isnan(a) ? a + a : -a; }>},
    {"copysign", "ttt",
     [](const Form& f, const Inputs& in) {
       return (in[0] & sign_bit(f.type)) | (in[1] & ~sign_bit(f.type));
     }},
    {"testp", "pt", test},
    {"sqrt", "tt", unary<[](double a) { return std::sqrt(a); }>, 1},
    {"rcp", "tt", coarse_for_doubles<[](double a) { return 1 / a; }>, 1},
    {"rsqrt", "tt", coarse_for_doubles<[](double a) { return 1 / std::sqrt(a); }>, 1},
    {"sin", "tt", unary<[](double a) { return std::sin(a); }>, 1},
    {"cos", "tt", unary<[](double a) { return std::cos(a); }>, 1},
    {"lg2", "tt", unary<[](double a) { return std::log2(a); }>, 1},
    {"ex2", "tt", unary<[](double a) { return std::exp2(a); }>, 1},
    {"tanh", "tt", unary<[](double a) { return std::tanh(a); }>, 1},
}};

double rounded_to_integer(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    default: return std::nearbyint(value);
  }
}

u64 saturated_integer(Type type, long double value) {
  const long double most = low_bits(bits_of(type) - is_signed(type));
  value = std::clamp(value, is_signed(type) ? -most - 1 : 0, most);
  return value < 0 ? static_cast<u64>(static_cast<std::int64_t>(value)) : static_cast<u64>(value);
}

// An integer of over 53 bits, with an odd last digit if any is lost, so that it can be rounded again.
double rounded_to_odd(u64 magnitude) {
  const auto lost = static_cast<unsigned>(std::max(static_cast<int>(std::bit_width(magnitude)) - 53, 0));
  return std::ldexp(static_cast<double>(magnitude >> lost | ((magnitude & low_bits(lost)) != 0)),
                    static_cast<int>(lost));
}

u64 convert_integer(const Form& form, u64 bits) {
  const std::int64_t value = as_signed(form.second, bits);
  const bool negative = is_signed(form.second) && value < 0;
  if (!is_float(form.type)) {
    if (!form.has(Form::saturate)) return static_cast<u64>(as_signed(form.type, static_cast<u64>(value)));
    return saturated_integer(form.type,
                             negative ? static_cast<long double>(value) : static_cast<long double>(bits));
  }
  if (form.type == Type::f64)
    return result(form, negative ? static_cast<double>(value) : static_cast<double>(bits));
  return result(form, negative ? -rounded_to_odd(0 - static_cast<u64>(value)) : rounded_to_odd(bits));
}

// Some conversions keep a NaN's sign and its upper digits.
u64 converted_nan(const Form& form, u64 bits) {
  if (form.second == Type::bf16 && form.type == Type::f32) return bits << 16U;
  if (form.rounding == Rounding::nearest_away) return bits & ~low_bits(13);
  const double value = decode_float(form.second, bits);
  if (form.second != Type::f64 || form.type == Type::f64) return encode_float(form.type, value + value);
  const u64 single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (form.type == Type::f16) return (single >> 16U & 0x8000U) | 0x7C00U | (single >> 13U & 0x3FFU);
  return form.type == Type::bf16 ? single >> 16U : single;
}

u64 convert_one(Form form, u64 bits) {
  if (!is_float(form.second)) return convert_integer(form, bits);
  double value = decode_float(form.second, bits, form.has(Form::flush) && form.second == Type::f32);
  if (form.has(Form::to_integer)) value = rounded_to_integer(value, form.rounding);
  if (!is_float(form.type)) {
    if (!std::isnan(value)) return saturated_integer(form.type, value);
    return form.second == Type::f64 || size_of(form.type) == 8
               ? static_cast<u64>(as_signed(form.type, sign_bit(form.type)))
               : 0;
  }
  if (form.type != Type::f32) form.flags &= ~Form::flush;
  if (std::isnan(value) && !form.has(Form::saturate)) return converted_nan(form, bits);
  return result(form, value);
}

}  // namespace

std::span<const ScalarOp> float_scalar_ops() { return operations; }

u64 convert(const Form& form, const Inputs& inputs) {
  if (!is_pair(form.type)) return convert_one(form, inputs[0]);
  Form half = form;
  half.type = info(form.type).half;
  std::array<u64, 2> sources{inputs[1], inputs[0]};
  if (is_pair(form.second)) {
    half.second = info(form.second).half;
    sources = {inputs[0] & low_bits(bits_of(half.second)), inputs[0] >> bits_of(half.second)};
  }
  return convert_one(half, sources[0]) | convert_one(half, sources[1]) << bits_of(half.type);
}

bool compare(Comparison comparison, Type type, bool flush, u64 a, u64 b) {
  std::partial_ordering order = is_signed(type) ? as_signed(type, a) <=> as_signed(type, b) : a <=> b;
  if (is_float(type)) order = decode_float(type, a, flush) <=> decode_float(type, b, flush);
  if (order == std::partial_ordering::unordered)
    return comparison >= Comparison::equ && comparison != Comparison::num;
  if (comparison >= Comparison::num) return comparison == Comparison::num;
  return std::array{
      std::is_eq(order),   std::is_neq(order), std::is_lt(order),
      std::is_lteq(order), std::is_gt(order),  std::is_gteq(order)}[static_cast<unsigned>(comparison) % 6];
}

}  // namespace warpglass::ptx
