// The floating-point formats, from 8 to 64 bits. A double holds any of their values.
#pragma once

#include "cuda/ptx/kernel.hpp"

namespace warpglass::ptx {

// With `flush`, a denormal counts as zero.
double decode_float(Type type, std::uint64_t bits, bool flush = false);
// Every NaN becomes the type's usual one, unless that is f64. With `finite`, there are no infinities.
std::uint64_t encode_float(Type type, double value, Rounding rounding = Rounding::nearest,
                           bool finite = false);
// The exponent of the smallest normal number.
int least_exponent(Type type);

}  // namespace warpglass::ptx
