// CUDA's vector types and arithmetic intrinsics, for the host compiler.
#pragma once

#include <math.h>

#include <cstdint>
#include <type_traits>

namespace warpglass::emulator::cuda {

// Kernels reinterpret buffers as wider types, as CUDA allows; may_alias makes g++ allow it too.
#define WARPGLASS_VECTORS(name, T)                                            \
  struct [[gnu::may_alias]] alignas(2 * sizeof(T)) name##2 { T x, y; };       \
  struct [[gnu::may_alias]] name##3 { T x, y, z; };                           \
  struct [[gnu::may_alias]] alignas(4 * sizeof(T)) name##4 { T x, y, z, w; }; \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }               \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }       \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
WARPGLASS_VECTORS(uchar, unsigned char)
WARPGLASS_VECTORS(char, signed char)
WARPGLASS_VECTORS(short, short)
WARPGLASS_VECTORS(ushort, unsigned short)
WARPGLASS_VECTORS(int, int)
WARPGLASS_VECTORS(uint, unsigned)
WARPGLASS_VECTORS(float, float)
#undef WARPGLASS_VECTORS

template <class A, class B>
constexpr std::common_type_t<A, B> min(A a, B b) {
  using Both = std::common_type_t<A, B>;
  return static_cast<Both>(b) < static_cast<Both>(a) ? b : a;
}

template <class A, class B>
constexpr std::common_type_t<A, B> max(A a, B b) {
  using Both = std::common_type_t<A, B>;
  return static_cast<Both>(a) < static_cast<Both>(b) ? b : a;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }

inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(std::uint64_t{a} * b >> 32U);
}
#define __expf expf         // glibc declares the name, and does not export it
#if !__GLIBC_PREREQ(2, 42)  // which has its own
inline float rsqrtf(float value) { return 1 / sqrtf(value); }
#endif

// Both 16-bit halves at once.
inline unsigned __vminu2(unsigned a, unsigned b) {
  return min(a & 0xFFFFU, b & 0xFFFFU) | min(a & ~0xFFFFU, b & ~0xFFFFU);
}
inline unsigned __vmaxu2(unsigned a, unsigned b) {
  return max(a & 0xFFFFU, b & 0xFFFFU) | max(a & ~0xFFFFU, b & ~0xFFFFU);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32U | low;
  const auto pick = [&](unsigned place) {
    return static_cast<unsigned>(bytes >> 8 * (selector >> 4 * place & 7U) & 0xFFU) << 8 * place;
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

inline unsigned __dp2a_lo(unsigned halves, unsigned bytes, unsigned sum) {
  return sum + (halves & 0xFFFFU) * (bytes & 0xFFU) + (halves >> 16U) * (bytes >> 8U & 0xFFU);
}

inline unsigned __dp2a_hi(unsigned halves, unsigned bytes, unsigned sum) {
  return __dp2a_lo(halves, bytes >> 16U, sum);
}

inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  const auto product = [&](unsigned shift) { return (a >> shift & 0xFFU) * (b >> shift & 0xFFU); };
  return sum + product(0) + product(8) + product(16) + product(24);
}

}  // namespace warpglass::emulator::cuda
