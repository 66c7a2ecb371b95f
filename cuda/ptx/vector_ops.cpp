// Highway compiles this file once for each instruction set, and picks one when the program runs. Masks,
// gathers and moves are Highway's own operations. Arithmetic is written for one lane, and the compiler widens
// it.
#include "cuda/ptx/vector_ops.hpp"

#include <algorithm>
#include <cmath>

#include "cuda/ptx/warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cuda/ptx/vector_ops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpglass::ptx::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using u32 = std::uint32_t;
using s32 = std::int32_t;
using u64 = std::uint64_t;
using s64 = std::int64_t;

constexpr hn::CappedTag<u32, warp_size> words;
constexpr hn::CappedTag<s32, warp_size> signed_words;
constexpr unsigned step = hn::MaxLanes(words);

HWY_INLINE auto mask_at(LaneMask lanes, unsigned first) {
  const u64 bits = lanes >> first;
  return hn::LoadMaskBits(words, reinterpret_cast<const std::uint8_t*>(&bits));
}

HWY_INLINE LaneMask bits_of(hn::Mask<decltype(words)> mask, unsigned first) {
  u64 bits = 0;
  hn::StoreMaskBits(words, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<LaneMask>(bits) << first;
}

HWY_INLINE auto load(const Slot& slot, unsigned first) { return hn::Load(words, slot.lane + first); }

// `make` gives the vector that starts at a lane.
template <class Make>
HWY_INLINE void store_each(bool to_all, LaneMask lanes, Slot& result, Make make) {
  if (HWY_LIKELY(to_all)) {
    for (unsigned i = 0; i < warp_size; i += step) hn::Store(make(i), words, result.lane + i);
    return;
  }
  for (unsigned i = 0; i < warp_size; i += step)
    hn::Store(hn::IfThenElse(mask_at(lanes, i), make(i), load(result, i)), words, result.lane + i);
}

HWY_INLINE void store_inline(const Warp& warp, Slot& result, const Slot& value) {
  store_each(warp.converged, warp.active, result, [&](unsigned i) HWY_ATTR { return load(value, i); });
}

void store(const Warp& warp, Slot& result, const Slot& value) { store_inline(warp, result, value); }

void fill(const Warp& warp, Slot& result, u32 word) {
  store_each(warp.converged, warp.active, result,
             [&](unsigned /*first*/) HWY_ATTR { return hn::Set(words, word); });
}

LaneMask lanes_equal(const Slot& values, u32 word) {
  LaneMask lanes = 0;
  for (unsigned i = 0; i < warp_size; i += step)
    lanes |= bits_of(hn::Eq(load(values, i), hn::Set(words, word)), i);
  return lanes;
}

LaneMask locate(const Slot& low, const Slot* high, u64 base, u32 span, unsigned bytes, Slot& offsets) {
  const auto base_low = hn::Set(words, static_cast<u32>(base));
  LaneMask lanes = 0;
  for (unsigned i = 0; i < warp_size; i += step) {
    const auto offset = hn::Sub(load(low, i), base_low);
    auto good = hn::And(hn::Eq(hn::Min(offset, hn::Set(words, span)), offset),
                        hn::Eq(hn::And(offset, hn::Set(words, bytes - 1)), hn::Zero(words)));
    if (high != nullptr) {
      const auto borrow = hn::VecFromMask(words, hn::Lt(load(low, i), base_low));
      good = hn::And(good,
                     hn::Eq(hn::Add(load(*high, i), borrow), hn::Set(words, static_cast<u32>(base >> 32U))));
    }
    hn::Store(hn::IfThenElseZero(good, offset), words, offsets.lane + i);
    lanes |= bits_of(good, i);
  }
  return lanes;
}

HWY_INLINE bool are_neighbours(const Slot& offsets, unsigned first) {
  return hn::AllTrue(words, hn::Eq(load(offsets, first), hn::Add(hn::Set(words, offsets.lane[first]),
                                                                 hn::ShiftLeft<2>(hn::Iota(words, 0)))));
}

void gather(const std::byte* data, const Slot& offsets, unsigned bytes, LaneMask lanes, Slot& result) {
  const auto* memory = reinterpret_cast<const u32*>(data);
  const auto three = hn::Set(words, 3);
  store_each(lanes == all_lanes, lanes, result, [&](unsigned i) HWY_ATTR {
    const auto offset = load(offsets, i);
    const u32 first = offsets.lane[i];
    // Neighbouring words, and one word for all, are the usual cases, and much faster than a gather.
    if (bytes >= 4 && are_neighbours(offsets, i)) return hn::LoadU(words, memory + first / 4);
    const auto word =
        hn::AllTrue(words, hn::Eq(offset, hn::Set(words, first)))
            ? hn::Set(words, memory[first / 4])
            : hn::GatherIndex(words, memory, hn::BitCast(signed_words, hn::ShiftRight<2>(offset)));
    if (bytes >= 4) return word;
    return hn::And(hn::Shr(word, hn::ShiftLeft<3>(hn::And(offset, three))),
                   hn::Set(words, bytes == 1 ? 0xFF : 0xFFFF));
  });
}

void scatter(std::byte* data, const Slot& offsets, LaneMask lanes, const Slot& values) {
  auto* memory = reinterpret_cast<u32*>(data);
  for (unsigned i = 0; i < warp_size; i += step) {
    const auto own = static_cast<LaneMask>(lanes >> i & low_bits(step));
    if (own == low_bits(step) && are_neighbours(offsets, i)) {
      hn::StoreU(load(values, i), words, memory + offsets.lane[i] / 4);
      continue;
    }
    for (LaneMask left = own << i; left != 0; left &= left - 1)
      memory[offsets.lane[first_lane(left)] / 4] = values.lane[first_lane(left)];
  }
}

const Op* copy_one(Warp& warp, const Op* op) {
  store_inline(warp, *warp.at(op->result), *warp.at(op->sources[0]));
  return op + 1;
}

const Op* copy(Warp& warp, const Op* op) {
  Slot* to = warp.at(op->result);
  const Slot* from = warp.at(op->sources[0]);
  for (unsigned i = 0, count = op->result.slots(); i < count; ++i) store_inline(warp, to[i], from[i]);
  return op + 1;
}

template <bool Signed>
const Op* extend(Warp& warp, const Op* op) {
  const Operand source = op->sources[0];
  const Slot& from = *warp.at(source);
  Slot* to = warp.at(op->result);
  const int unused_bits = 32 - 8 * source.bytes;
  store_each(warp.converged, warp.active, to[0], [&](unsigned i) HWY_ATTR {
    const auto at_top = hn::ShiftLeftSame(load(from, i), unused_bits - 8 * source.first_byte);
    return Signed ? hn::BitCast(words, hn::ShiftRightSame(hn::BitCast(signed_words, at_top), unused_bits))
                  : hn::ShiftRightSame(at_top, unused_bits);
  });
  if (op->result.bytes <= 4) return op + 1;
  store_each(warp.converged, warp.active, to[1], [&](unsigned i) HWY_ATTR {
    return Signed ? hn::BitCast(words, hn::ShiftRight<31>(hn::BitCast(signed_words, load(to[0], i))))
                  : hn::Zero(words);
  });
  return op + 1;
}

const Op* insert(Warp& warp, const Op* op) {
  const Slot& from = *warp.at(op->sources[0]);
  Slot& to = *warp.at(op->result);
  const int place = 8 * op->result.first_byte;
  const auto field = hn::Set(words, static_cast<u32>(low_bits(u64{8} * op->result.bytes) << place));
  store_each(warp.converged, warp.active, to, [&](unsigned i) HWY_ATTR {
    const auto value =
        hn::ShiftLeftSame(hn::ShiftRightSame(load(from, i), 8 * op->sources[0].first_byte), place);
    return hn::Or(hn::And(field, value), hn::AndNot(field, load(to, i)));
  });
  return op + 1;
}

// A 64-bit integer as its two slots hold it. Working on the halves spares shuffling them together and apart.
struct Halves {
  u32 low;
  u32 high;
};

template <class T>
HWY_INLINE T get(const Slot* slots, unsigned lane) {
  if constexpr (std::is_same_v<T, Halves>) {
    return {slots[0].lane[lane], slots[1].lane[lane]};
  } else if constexpr (sizeof(T) == 8) {
    return __builtin_bit_cast(T, slots[0].lane[lane] | u64{slots[1].lane[lane]} << 32U);
  } else {
    return __builtin_bit_cast(T, slots[0].lane[lane]);
  }
}

template <class T>
HWY_INLINE void put(Slot* slots, unsigned lane, T value) {
  if constexpr (std::is_same_v<T, bool>) {
    slots[0].lane[lane] = value ? ~0U : 0;
  } else if constexpr (std::is_same_v<T, Halves>) {
    slots[0].lane[lane] = value.low;
    slots[1].lane[lane] = value.high;
  } else if constexpr (sizeof(T) == 8) {
    slots[0].lane[lane] = static_cast<u32>(__builtin_bit_cast(u64, value));
    slots[1].lane[lane] = static_cast<u32>(__builtin_bit_cast(u64, value) >> 32U);
  } else if constexpr (std::is_same_v<T, float>) {
    // A GPU has one NaN of single precision.
    slots[0].lane[lane] = __builtin_isnan(value) ? 0x7FFF'FFFF : __builtin_bit_cast(u32, value);
  } else {
    slots[0].lane[lane] = static_cast<u32>(value);
  }
}

template <class Function, class Result, class... Sources, std::size_t... Index>
HWY_INLINE void compute(Warp& warp, const Op& op, Result (Function::* /*call*/)(Sources...) const,
                        std::index_sequence<Index...> /*each*/) {
  const Slot* const sources[] = {warp.at(op.sources[Index])...};
  Slot results[(sizeof(Result) + 3) / 4];
  for (unsigned lane = 0; lane < warp_size; ++lane)
    put(results, lane, Function{}(get<Sources>(sources[Index], lane)...));
  Slot* to = warp.at(op.result);
  for (const Slot& result : results) store_inline(warp, *to++, result);
}

template <class Function, class Result, class... Sources>
constexpr auto indices_of(Result (Function::* /*call*/)(Sources...) const) {
  return std::index_sequence_for<Sources...>{};
}

template <class Function>
HWY_FLATTEN const Op* run_lanes(Warp& warp, const Op* op) {
  compute(warp, *op, &Function::operator(), indices_of(&Function::operator()));
  return op + 1;
}

template <class Function>
Run lanes(Function /*function*/) {
  return run_lanes<Function>;
}

using Table = std::map<std::string_view, Run>;

// Doubles hold any quotient of 32-bit numbers exactly enough, and have a vector division.
HWY_INLINE s32 quotient(s32 a, s32 b) {
  return b == -1 ? static_cast<s32>(0U - a)
                 : static_cast<s32>(static_cast<double>(a) / (b == 0 || b == -1 ? 1 : b));
}
HWY_INLINE u32 quotient(u32 a, u32 b) { return static_cast<u32>(static_cast<double>(a) / (b == 0 ? 1 : b)); }

HWY_INLINE u32 shifted_left(u32 a, u32 n) { return a << (n & 31U) & (n < 32 ? ~0U : 0); }
HWY_INLINE u32 shifted_right(u32 a, u32 n) { return a >> (n & 31U) & (n < 32 ? ~0U : 0); }

HWY_INLINE u32 permuted_byte(u32 low, u32 high, u32 selector) {
  const u32 byte = ((selector & 4U) != 0 ? high : low) >> 8 * (selector & 3U) & 0xFFU;
  return (selector & 8U) != 0 ? (byte >> 7U) * 0xFFU : byte;
}

Table integer_ops() {
  return {
      {"add.b32", lanes([](u32 a, u32 b) { return a + b; })},
      {"sub.b32", lanes([](u32 a, u32 b) { return a - b; })},
      {"neg.b32", lanes([](u32 a) { return 0U - a; })},
      {"abs.s32", lanes([](s32 a) { return a < 0 ? 0U - a : 0U + a; })},
      {"mul.lo.b32", lanes([](u32 a, u32 b) { return a * b; })},
      {"mad.lo.b32", lanes([](u32 a, u32 b, u32 c) { return a * b + c; })},
      {"mul.hi.u32", lanes([](u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32U); })},
      {"mul.hi.s32", lanes([](s32 a, s32 b) { return static_cast<s32>(s64{a} * b >> 32U); })},
      {"mul.wide.u32", lanes([](u32 a, u32 b) { return u64{a} * b; })},
      {"mul.wide.s32", lanes([](s32 a, s32 b) { return s64{a} * b; })},
      // For a factor that is a power of two, from 2 up.
      {"shl.wide.u32", lanes([](u32 a, u32 n) { return Halves{a << (n & 31U), a >> (-n & 31U)}; })},
      {"shl.wide.s32", lanes([](s32 a, u32 n) {
         return Halves{static_cast<u32>(a) << (n & 31U), static_cast<u32>(a >> (-n & 31U))};
       })},
      {"mad.wide.u32", lanes([](u32 a, u32 b, u64 c) { return u64{a} * b + c; })},
      {"mad.wide.s32", lanes([](s32 a, s32 b, u64 c) { return s64{a} * b + c; })},
      {"div.u32", lanes([](u32 a, u32 b) { return b == 0 ? ~0U : quotient(a, b); })},
      {"div.s32", lanes([](s32 a, s32 b) { return b == 0 ? -1 : quotient(a, b); })},
      {"rem.u32", lanes([](u32 a, u32 b) { return b == 0 ? ~0U : a - quotient(a, b) * b; })},
      {"rem.s32",
       lanes([](s32 a, s32 b) { return b == 0 ? ~0U : a - static_cast<u32>(quotient(a, b)) * b; })},
      {"min.u32", lanes([](u32 a, u32 b) { return a < b ? a : b; })},
      {"min.s32", lanes([](s32 a, s32 b) { return a < b ? a : b; })},
      {"max.u32", lanes([](u32 a, u32 b) { return a > b ? a : b; })},
      {"max.s32", lanes([](s32 a, s32 b) { return a > b ? a : b; })},
      {"add.b64", lanes([](Halves a, Halves b) {
         return Halves{a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
       })},
      {"sub.b64",
       lanes([](Halves a, Halves b) { return Halves{a.low - b.low, a.high - b.high - (a.low < b.low)}; })},
      {"mul.lo.b64", lanes([](u64 a, u64 b) { return a * b; })},
      {"mad.lo.b64", lanes([](u64 a, u64 b, u64 c) { return a * b + c; })},
  };
}

Table bit_ops() {
  return {
      {"and.b32", lanes([](u32 a, u32 b) { return a & b; })},
      {"or.b32", lanes([](u32 a, u32 b) { return a | b; })},
      {"xor.b32", lanes([](u32 a, u32 b) { return a ^ b; })},
      {"not.b32", lanes([](u32 a) { return ~a; })},
      {"shl.b32", lanes([](u32 a, u32 n) { return shifted_left(a, n); })},
      {"shr.u32", lanes([](u32 a, u32 n) { return shifted_right(a, n); })},
      {"shr.s32", lanes([](s32 a, u32 n) { return a >> (n < 31 ? n : 31); })},
      {"selp.b32", lanes([](u32 a, u32 b, u32 c) { return (a & c) | (b & ~c); })},
      {"and.b64", lanes([](Halves a, Halves b) { return Halves{a.low & b.low, a.high & b.high}; })},
      {"or.b64", lanes([](Halves a, Halves b) { return Halves{a.low | b.low, a.high | b.high}; })},
      {"xor.b64", lanes([](Halves a, Halves b) { return Halves{a.low ^ b.low, a.high ^ b.high}; })},
      {"shl.b64", lanes([](Halves a, u32 n) {
         return Halves{shifted_left(a.low, n),
                       shifted_left(a.high, n) | shifted_right(a.low, 32 - n) | shifted_left(a.low, n - 32)};
       })},
      {"shr.u64", lanes([](Halves a, u32 n) {
         return Halves{shifted_right(a.low, n) | shifted_left(a.high, 32 - n) | shifted_right(a.high, n - 32),
                       shifted_right(a.high, n)};
       })},
      {"selp.b64", lanes([](Halves a, Halves b, u32 c) {
         return Halves{(a.low & c) | (b.low & ~c), (a.high & c) | (b.high & ~c)};
       })},
      {"prmt.b32", lanes([](u32 a, u32 b, u32 c) {
         return permuted_byte(a, b, c) | permuted_byte(a, b, c >> 4U) << 8U |
                permuted_byte(a, b, c >> 8U) << 16U | permuted_byte(a, b, c >> 12U) << 24U;
       })},
      {"bfe.u32", lanes([](u32 a, u32 first, u32 count) {
         return ((first & 0xE0U) == 0 ? a >> (first & 31U) : 0) &
                ((count & 0xE0U) == 0 ? ~(~0U << (count & 31U)) : ~0U);
       })},
  };
}

// The decoder swaps the sources for `gt` and `ge`.
Table comparisons() {
  return {
      {"setp.eq.b32", lanes([](u32 a, u32 b) { return a == b; })},
      {"setp.ne.b32", lanes([](u32 a, u32 b) { return a != b; })},
      {"setp.lt.u32", lanes([](u32 a, u32 b) { return a < b; })},
      {"setp.le.u32", lanes([](u32 a, u32 b) { return a <= b; })},
      {"setp.lt.s32", lanes([](s32 a, s32 b) { return a < b; })},
      {"setp.le.s32", lanes([](s32 a, s32 b) { return a <= b; })},
      {"setp.eq.b64", lanes([](Halves a, Halves b) { return ((a.low ^ b.low) | (a.high ^ b.high)) == 0; })},
      {"setp.ne.b64", lanes([](Halves a, Halves b) { return ((a.low ^ b.low) | (a.high ^ b.high)) != 0; })},
      {"setp.lt.u64", lanes([](u64 a, u64 b) { return a < b; })},
      {"setp.le.u64", lanes([](u64 a, u64 b) { return a <= b; })},
      {"setp.lt.s64", lanes([](s64 a, s64 b) { return a < b; })},
      {"setp.le.s64", lanes([](s64 a, s64 b) { return a <= b; })},
      {"setp.eq.f32", lanes([](float a, float b) { return a == b; })},
      {"setp.neu.f32", lanes([](float a, float b) { return a != b; })},
      {"setp.lt.f32", lanes([](float a, float b) { return a < b; })},
      {"setp.le.f32", lanes([](float a, float b) { return a <= b; })},
      {"setp.ltu.f32", lanes([](float a, float b) { return !(a >= b); })},
      {"setp.leu.f32", lanes([](float a, float b) { return !(a > b); })},
      {"setp.lt.f64", lanes([](double a, double b) { return a < b; })},
      {"setp.le.f64", lanes([](double a, double b) { return a <= b; })},
      {"setp.ltu.f64", lanes([](double a, double b) { return !(a >= b); })},
      {"setp.leu.f64", lanes([](double a, double b) { return !(a > b); })},
  };
}

// A NaN loses to a number, and -0 is less than +0.
template <bool Least>
HWY_INLINE float extreme(float a, float b) {
  const auto order = [](float x) HWY_ATTR {
    const s32 bits = __builtin_bit_cast(s32, x);
    return bits ^ (bits >> 31U & INT32_MAX);
  };
  const float better = (order(a) < order(b)) == Least ? a : b;
  const float unless_b_is_nan = __builtin_isnan(b) ? a : better;
  return __builtin_isnan(a) ? b : unless_b_is_nan;
}

HWY_INLINE s32 truncated(float a) {
  const float in_range = a > -0x1p31F ? a : -0x1p31F;
  const s32 whole = static_cast<s32>(a < 0x1p31F ? in_range : 0);
  return a >= 0x1p31F ? INT32_MAX : whole;
}

HWY_INLINE u32 truncated_unsigned(float a) {
  const u32 small = static_cast<u32>(truncated(a > 0 ? a : 0));
  return a >= 0x1p31F ? static_cast<u32>(truncated(a - 0x1p31F)) + 0x8000'0000U : small;
}

// They round to the nearest, unless their names say otherwise.
Table float_ops() {
  return {
      {"add.f32", lanes([](float a, float b) { return a + b; })},
      {"sub.f32", lanes([](float a, float b) { return a - b; })},
      {"mul.f32", lanes([](float a, float b) { return a * b; })},
      {"div.f32", lanes([](float a, float b) { return a / b; })},
      {"fma.f32", lanes([](float a, float b, float c) { return __builtin_fmaf(a, b, c); })},
      {"rcp.f32", lanes([](float a) { return 1 / a; })},
      {"sqrt.f32", lanes([](float a) { return __builtin_sqrtf(a); })},
      {"copysign.f32", lanes([](u32 a, u32 b) { return (a & 0x8000'0000U) | (b & 0x7FFF'FFFFU); })},
      // roundf() is made of this. A sum that was rounded away from zero goes back a step.
      {"add.rz.f32", lanes([](float a, float b) {
         const float sum = a + b;
         const float lost = __builtin_fabsf(a) > __builtin_fabsf(b) ? b - (sum - a) : a - (sum - b);
         const bool too_far = sum > 0 ? lost < 0 : lost > 0;
         return __builtin_bit_cast(float, __builtin_bit_cast(u32, sum) - too_far);
       })},
      {"neg.f32", lanes([](float a) { return -a; })},
      {"abs.f32", lanes([](float a) { return __builtin_fabsf(a); })},
      {"min.f32", lanes([](float a, float b) { return extreme<true>(a, b); })},
      {"max.f32", lanes([](float a, float b) { return extreme<false>(a, b); })},
      {"add.f64", lanes([](double a, double b) { return a + b; })},
      {"sub.f64", lanes([](double a, double b) { return a - b; })},
      {"mul.f64", lanes([](double a, double b) { return a * b; })},
      {"div.f64", lanes([](double a, double b) { return a / b; })},
      {"fma.f64", lanes([](double a, double b, double c) { return __builtin_fma(a, b, c); })},
      {"cvt.f32.s32", lanes([](s32 a) { return static_cast<float>(a); })},
      {"cvt.f32.u32", lanes([](u32 a) { return static_cast<float>(a); })},
      {"cvt.f64.s32", lanes([](s32 a) { return static_cast<double>(a); })},
      {"cvt.f64.f32", lanes([](float a) { return static_cast<double>(a); })},
      {"cvt.f32.f64", lanes([](double a) { return __builtin_bit_cast(u32, static_cast<float>(a)); })},
      {"cvt.rzi.s32.f32", lanes([](float a) { return truncated(a); })},
      {"cvt.rzi.u32.f32", lanes([](float a) { return truncated_unsigned(a); })},
      {"cvt.rni.s32.f32", lanes([](float a) { return truncated(__builtin_rintf(a)); })},
      {"cvt.rni.u32.f32", lanes([](float a) { return truncated_unsigned(__builtin_rintf(a)); })},
      {"cvt.rmi.s32.f32", lanes([](float a) { return truncated(__builtin_floorf(a)); })},
      {"cvt.rni.f32.f32", lanes([](float a) { return __builtin_rintf(a); })},
      {"cvt.rzi.f32.f32", lanes([](float a) { return __builtin_truncf(a); })},
      {"cvt.rmi.f32.f32", lanes([](float a) { return __builtin_floorf(a); })},
      {"cvt.sat.f32.f32", lanes([](float a) { return extreme<true>(a > 0 ? a : 0, 1); })},
  };
}

void describe(VectorOps& ops) {
  ops = {{},          copy_one, copy,  extend<false>, extend<true>, insert,
         lanes_equal, fill,     store, locate,        gather,       scatter};
  for (Table table : {integer_ops(), bit_ops(), comparisons(), float_ops()}) ops.by_opcode.merge(table);
}

}  // namespace
}  // namespace warpglass::ptx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass::ptx {
namespace {
HWY_EXPORT(describe);
}  // namespace

const VectorOps& vector_ops() {
  static const VectorOps chosen = [] {
    VectorOps ops{};
    HWY_DYNAMIC_DISPATCH(describe)(ops);
    return ops;
  }();
  return chosen;
}

}  // namespace warpglass::ptx
#endif
