#include <algorithm>
#include <bit>

#include "cuda/ptx/instructions/scalars.hpp"

namespace warpglass::ptx {
namespace {

using u64 = std::uint64_t;
using s64 = std::int64_t;
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

Wide number(Type type, u64 bits) {
  return is_signed(type) ? Wide{as_signed(type, bits)} : Wide{bits & low_bits(bits_of(type))};
}

u64 clamped(Wide value, unsigned bits, bool is_signed) {
  const Wide most = low_bits(bits - is_signed);
  return static_cast<u64>(std::clamp(value, is_signed ? -most - 1 : Wide{0}, most));
}

u64 saturated(const Form& form, Wide value) {
  return form.has(Form::saturate) ? clamped(value, 32, true) : static_cast<u64>(value);
}

u64 add(const Form& f, const Inputs& in) {
  return saturated(f, number(f.type, in[0]) + number(f.type, in[1]));
}
u64 subtract(const Form& f, const Inputs& in) {
  return saturated(f, number(f.type, in[0]) - number(f.type, in[1]));
}

u64 multiply(const Form& f, const Inputs& in) {
  const UnsignedWide product =
      static_cast<UnsignedWide>(number(f.type, in[0])) * static_cast<UnsignedWide>(number(f.type, in[1]));
  return static_cast<u64>(product >> (f.has(Form::high) ? bits_of(f.type) : 0));
}

u64 multiply_24(const Form& f, const Inputs& in) {
  const auto factor = [&](u64 bits) {
    return is_signed(f.type) ? sign_extended(bits, 24) : static_cast<s64>(bits & low_bits(24));
  };
  return static_cast<u64>(factor(in[0]) * factor(in[1]) >> (f.has(Form::high) ? 16 : 0));
}

template <Scalar Multiply>
u64 multiply_add(const Form& f, const Inputs& in) {
  return f.has(Form::saturate) ? add(f, {Multiply(f, in), in[2]}) : Multiply(f, in) + in[2];
}

// The manual leaves a division by zero open. These are an H100's results.
u64 divide(const Form& f, const Inputs& in) {
  return in[1] == 0 ? ~u64{0} : static_cast<u64>(number(f.type, in[0]) / number(f.type, in[1]));
}
u64 remainder(const Form& f, const Inputs& in) {
  return in[1] == 0 ? ~u64{0} : static_cast<u64>(number(f.type, in[0]) % number(f.type, in[1]));
}

template <bool Least>
u64 extreme(const Form& f, const Inputs& in) {
  const auto [low, high] = std::minmax({number(f.type, in[0]), number(f.type, in[1])});
  const Wide chosen = Least ? low : high;
  return static_cast<u64>(f.has(Form::relu) && chosen < 0 ? 0 : chosen);
}

u64 absolute_difference(const Form& f, const Inputs& in) {
  return extreme<false>(f, in) - extreme<true>(f, in) + in[2];
}

u64 find_highest_bit(const Form& f, const Inputs& in) {
  const u64 bits = (number(f.type, in[0]) < 0 ? ~in[0] : in[0]) & low_bits(bits_of(f.type));
  if (bits == 0) return ~u64{0};
  const auto place = static_cast<u64>(std::bit_width(bits)) - 1;
  return f.has(Form::shift_amount) ? bits_of(f.type) - 1 - place : place;
}

u64 find_nth_bit(const Form& /*form*/, const Inputs& in) {
  const s64 offset = sign_extended(in[2], 32);
  if (offset == 0) return in[1] < 32 && (in[0] >> in[1] & 1U) != 0 ? in[1] : ~u64{0};
  s64 left = std::abs(offset);
  for (u64 place = in[1]; place < 32; place += offset > 0 ? 1 : -1) {
    if ((in[0] >> place & 1U) != 0 && --left == 0) return place;
  }
  return ~u64{0};
}

u64 reverse_bits(const Form& f, const Inputs& in) {
  u64 reversed = 0;
  for (unsigned i = 0; i < bits_of(f.type); ++i) reversed = reversed << 1U | (in[0] >> i & 1U);
  return reversed;
}

u64 extract_field(const Form& f, const Inputs& in) {
  const u64 first = in[1] & 0xFFU;
  const u64 count = in[2] & 0xFFU;
  const u64 top = bits_of(f.type);
  const u64 kept = first >= top ? 0 : std::min(count, top - first);
  const bool negative =
      is_signed(f.type) && count != 0 && (in[0] >> (std::min(first + count, top) - 1) & 1U) != 0;
  return (kept == 0 ? 0 : in[0] >> first & low_bits(kept)) | (negative ? ~low_bits(kept) : 0);
}

u64 insert_field(const Form& /*form*/, const Inputs& in) {
  const u64 first = in[2] & 0xFFU;
  if (first >= 64) return in[1];
  const u64 field = low_bits(in[3] & 0xFFU) << first;
  return (in[1] & ~field) | (in[0] << first & field);
}

u64 shift_amount(const Form& f, u64 amount) {
  return f.has(Form::clamp) ? std::min<u64>(amount, 32) : amount & 31U;
}

u64 extend_field(const Form& f, const Inputs& in) {
  const auto bits = static_cast<unsigned>(shift_amount(f, in[1]));
  return is_signed(f.type) && bits != 0 ? static_cast<u64>(sign_extended(in[0], bits))
                                        : in[0] & low_bits(bits);
}

u64 funnel_shift(const Form& f, const Inputs& in) {
  const u64 both = in[1] << 32U | in[0];
  return f.has(Form::right) ? both >> shift_amount(f, in[2]) : both << shift_amount(f, in[2]) >> 32U;
}

s64 field_of(u64 word, unsigned index, unsigned bits, bool is_signed) {
  const u64 field = word >> index * bits & low_bits(bits);
  return is_signed ? sign_extended(field, bits) : static_cast<s64>(field);
}

template <unsigned Count>
u64 dot_product(const Form& f, const Inputs& in) {
  u64 sum = in[2];
  for (unsigned i = 0; i < Count; ++i)
    sum += static_cast<u64>(field_of(in[0], i, 32 / Count, is_signed(f.type)) *
                            field_of(in[1], f.has(Form::high) ? i + 2 : i, 8, is_signed(f.second)));
  return sum;
}

u64 look_up_bits(const Form& /*form*/, const Inputs& in) {
  u64 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const auto side = [&](unsigned input) { return (row >> (2 - input) & 1U) != 0 ? in[input] : ~in[input]; };
    if ((in[3] >> row & 1U) != 0) result |= side(0) & side(1) & side(2);
  }
  return result;
}

// Form::mode is 0, or one of f4e, b4e, rc8, ecl, ecr and rc16.
u64 permute(const Form& f, const Inputs& in) {
  constexpr std::array<std::array<std::uint16_t, 4>, 6> selectors{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                                   {0x5670, 0x6701, 0x7012, 0x0123},
                                                                   {0x0000, 0x1111, 0x2222, 0x3333},
                                                                   {0x3210, 0x3211, 0x3222, 0x3333},
                                                                   {0x0000, 0x1110, 0x2210, 0x3210},
                                                                   {0x1010, 0x3232, 0x1010, 0x3232}}};
  const u64 selector = f.mode == 0 ? in[2] : selectors.at(f.mode - 1U)[in[2] & 3U];
  u64 result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const s64 byte = field_of(in[1] << 32U | in[0], selector >> 4 * i & 7U, 8, true);
    result |= (static_cast<u64>((selector >> 4 * i & 8U) != 0 ? byte >> 7U : byte) & 0xFFU) << 8 * i;
  }
  return result;
}

constexpr std::array<ScalarOp, 34> operations{{
    {"add", "ttt", add},
    {"sub", "ttt", subtract},
    {"mul", "wtt", multiply},
    {"mad", "wttw", multiply_add<multiply>},
    {"mul24", "ttt", multiply_24},
    {"mad24", "tttt", multiply_add<multiply_24>},
    {"div", "ttt", divide},
    {"rem", "ttt", remainder},
    {"sad", "tttt", absolute_difference},
    {"min", "ttt", extreme<true>},
    {"max", "ttt", extreme<false>},
    {"abs", "tt",
     [](const Form& f, const Inputs& in) { return number(f.type, in[0]) < 0 ? 0 - in[0] : in[0]; }},
    {"neg", "tt", [](const Form&, const Inputs& in) { return 0 - in[0]; }},
    {"and", "ttt", [](const Form&, const Inputs& in) { return in[0] & in[1]; }},
    {"or", "ttt", [](const Form&, const Inputs& in) { return in[0] | in[1]; }},
    {"xor", "ttt", [](const Form&, const Inputs& in) { return in[0] ^ in[1]; }},
    {"not", "tt", [](const Form&, const Inputs& in) { return ~in[0]; }},
    {"cnot", "tt", [](const Form&, const Inputs& in) -> u64 { return in[0] == 0; }},
    {"lop3", "ttttu", look_up_bits},
    {"shl", "ttu", [](const Form&, const Inputs& in) { return in[1] < 64 ? in[0] << in[1] : 0; }},
    {"shr", "ttu",
     [](const Form& f, const Inputs& in) {
       return static_cast<u64>(number(f.type, in[0]) >> std::min<u64>(in[1], 64));
     }},
    {"shf", "tttu", funnel_shift},
    {"popc", "ut", [](const Form&, const Inputs& in) -> u64 { return std::popcount(in[0]); }},
    {"clz", "ut",
     [](const Form& f, const Inputs& in) -> u64 { return bits_of(f.type) - std::bit_width(in[0]); }},
    {"bfind", "ut", find_highest_bit},
    {"fns", "uuuu", find_nth_bit},
    {"brev", "tt", reverse_bits},
    {"bfe", "ttuu", extract_field},
    {"bfi", "tttuu", insert_field},
    {"szext", "ttu", extend_field},
    {"bmsk", "uuu",
     [](const Form& f, const Inputs& in) {
       return low_bits(shift_amount(f, in[1])) << shift_amount(f, in[0]);
     }},
    {"prmt", "uuuu", permute},
    {"dp4a", "uuuu", dot_product<4>, 8},
    {"dp2a", "uuuu", dot_product<2>, 4},
}};

}  // namespace

std::span<const ScalarOp> integer_scalar_ops() { return operations; }

u64 sum_with_carry(const Form& form, const Inputs& inputs) {
  return form.has(Form::negated) ? inputs[0] - inputs[1] - inputs[2] : inputs[0] + inputs[1] + inputs[2];
}

u64 carry_of_sum(const Form& form, const Inputs& inputs) {
  const Wide second = Wide{inputs[1]} + inputs[2];
  return (form.has(Form::negated) ? inputs[0] - second : inputs[0] + second) >> bits_of(form.type) != 0;
}

u64 convert_and_pack(const Form& form, const Inputs& inputs) {
  const unsigned bits = bits_of(form.type);
  const auto narrowed = [&](u64 value) {
    return clamped(sign_extended(value, 32), bits, is_signed(form.type)) & low_bits(bits);
  };
  return (inputs[2] << bits | narrowed(inputs[0])) << bits | narrowed(inputs[1]);
}

template <unsigned Bits>
u64 video_operation(const Form& form, const Inputs& inputs) {
  u64 result = form.has(Form::accumulate) ? inputs[2] : 0;
  for (unsigned i = 0; i < 32 / Bits; ++i) {
    const s64 a = field_of(inputs[0], i, Bits, is_signed(form.second));
    const s64 b = field_of(inputs[1], i, Bits, is_signed(form.third));
    const s64 value = std::array{a + b,           a - b,          (a + b + (a + b >= 0)) >> 1U,
                                 std::abs(a - b), std::min(a, b), std::max(a, b)}[form.mode];
    const u64 bits =
        form.has(Form::saturate) ? clamped(value, Bits, is_signed(form.type)) : static_cast<u64>(value);
    result += form.has(Form::accumulate) ? bits : (bits & low_bits(Bits)) << i * Bits;
  }
  return result;
}

template u64 video_operation<8>(const Form&, const Inputs&);
template u64 video_operation<16>(const Form&, const Inputs&);

}  // namespace warpglass::ptx
