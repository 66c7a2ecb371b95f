// Every arithmetic instruction, for one lane. The common ones also have a vector form.
#pragma once

#include <span>

#include "cuda/ptx/kernel.hpp"

namespace warpglass::ptx {

struct ScalarOp {
  std::string_view mnemonic;
  // The result and then the sources: `t` is the instruction's type and `s` its second; `w` is twice as wide
  // as `t` under .wide; `u` is a u32; `p` is a predicate.
  std::string_view operands;
  Scalar function;
  std::uint16_t arithmetic = 0;
};

std::span<const ScalarOp> integer_scalar_ops();
std::span<const ScalarOp> float_scalar_ops();
// Throws Unsupported if there is none.
const ScalarOp& find_scalar_op(std::string_view mnemonic, Type type);

// For types such as f16x2.
std::uint64_t for_both_halves(Scalar function, Form form, const Inputs& inputs);

// Form::mode of a comparison.
enum class Comparison : std::uint8_t { eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu, num, nan };
bool compare(Comparison comparison, Type type, bool flush, std::uint64_t a, std::uint64_t b);

// cvt. One with two sources puts the first into the upper half.
std::uint64_t convert(const Form& form, const Inputs& inputs);
std::uint64_t convert_and_pack(const Form& form, const Inputs& inputs);

// Sums with a carry, which is the third source. Under Form::negated they subtract, and it is a borrow.
std::uint64_t sum_with_carry(const Form& form, const Inputs& inputs);
std::uint64_t carry_of_sum(const Form& form, const Inputs& inputs);

// vadd4 and its kin. Form::mode is one of add, sub, avrg, absdiff, min and max.
template <unsigned Bits>
std::uint64_t video_operation(const Form& form, const Inputs& inputs);

constexpr std::int64_t as_signed(Type type, std::uint64_t bits) {
  return is_signed(type) ? sign_extended(bits, bits_of(type))
                         : static_cast<std::int64_t>(bits & low_bits(bits_of(type)));
}

}  // namespace warpglass::ptx
