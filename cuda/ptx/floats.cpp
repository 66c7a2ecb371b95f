#include "cuda/ptx/floats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpglass::ptx {
namespace {

using u64 = std::uint64_t;

struct Format {
  unsigned exponent_bits;
  unsigned fraction_bits;
  unsigned unused_bits = 0;  // below the fraction
  bool has_infinity = true;

  [[nodiscard]] unsigned sign_place() const { return exponent_bits + fraction_bits; }
  [[nodiscard]] int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  // The first code that is no number.
  [[nodiscard]] u64 end() const {
    return has_infinity ? low_bits(exponent_bits) << fraction_bits : low_bits(sign_place());
  }
};

Format format_of(Type type) {
  switch (type) {
    case Type::f16: return {5, 10};
    case Type::bf16: return {8, 7};
    case Type::tf32: return {8, 10, 13};
    case Type::f64: return {11, 52};
    case Type::e4m3: return {4, 3, 0, false};
    case Type::e5m2: return {5, 2};
    default: return {8, 23};
  }
}

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<u64>(exponent + 1023) << 52U); }

bool rounds_away(Rounding rounding, bool negative, u64 kept, u64 rest, u64 half) {
  switch (rounding) {
    case Rounding::nearest: return rest > half || (rest == half && kept % 2 != 0);
    case Rounding::nearest_away: return rest >= half;
    case Rounding::down: return negative && rest != 0;
    case Rounding::up: return !negative && rest != 0;
    case Rounding::zero: break;
  }
  return false;
}

}  // namespace

int least_exponent(Type type) { return format_of(type).least_exponent(); }

double decode_float(Type type, u64 bits, bool flush) {
  const Format format = format_of(type);
  const u64 code = bits >> format.unused_bits & low_bits(format.sign_place());
  const double sign = (bits >> (format.unused_bits + format.sign_place()) & 1U) != 0 ? -1 : 1;
  const auto exponent = static_cast<int>(code >> format.fraction_bits);
  if (exponent == 0 && flush) return std::copysign(0.0, sign);
  if (type == Type::f64) return std::bit_cast<double>(bits);
  if (type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (code >= format.end())
    return std::copysign(code == format.end() && format.has_infinity ? INFINITY : NAN, sign);
  const u64 digits = (code & low_bits(format.fraction_bits)) | static_cast<u64>(exponent != 0)
                                                                   << format.fraction_bits;
  return sign * static_cast<double>(digits) *
         power_of_two(std::max(exponent, 1) - 1 + format.least_exponent() -
                      static_cast<int>(format.fraction_bits));
}

// In integers, so that the processor's own rounding mode plays no part.
u64 encode_float(Type type, double value, Rounding rounding, bool finite) {
  const auto bits = std::bit_cast<u64>(value);
  if (type == Type::f64) return bits;
  const Format format = format_of(type);
  if (std::isnan(value)) return low_bits(format.sign_place()) << format.unused_bits;
  const bool negative = std::signbit(value);
  const auto biased = static_cast<int>(bits >> 52U & 0x7FFU);
  const u64 digits = (bits & low_bits(52)) | static_cast<u64>(biased != 0) << 52U;
  const int above_least = biased - 1023 - format.least_exponent();
  const auto shift = static_cast<unsigned>(
      std::min(52 - static_cast<int>(format.fraction_bits) + std::max(-above_least, 0), 63));
  const u64 kept = digits >> shift;
  // A carry out of the fraction raises the exponent, as it should.
  u64 code = (static_cast<u64>(std::max(above_least, 0)) << format.fraction_bits) + kept +
             rounds_away(rounding, negative, kept, digits & low_bits(shift), u64{1} << (shift - 1));
  if (code >= format.end()) {
    const bool overflows = std::isinf(value) || rounds_away(rounding, negative, 0, 2, 1);
    code = format.end() - (overflows && !finite ? 0 : 1);
  }
  return (static_cast<u64>(negative) << format.sign_place() | code) << format.unused_bits;
}

}  // namespace warpglass::ptx
