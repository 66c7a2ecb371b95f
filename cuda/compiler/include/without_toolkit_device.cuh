// Vector types, built-in variables, atomics, warp operations and integer intrinsics.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#define WARPGLASS_MAKE static inline __attribute__((host, device, always_inline, nodebug))
#define WARPGLASS_VECTORS(name, T)                                              \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 8 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  WARPGLASS_MAKE name##1 make_##name##1(T x) { return {x}; }                    \
  WARPGLASS_MAKE name##2 make_##name##2(T x, T y) { return {x, y}; }            \
  WARPGLASS_MAKE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }    \
  WARPGLASS_MAKE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
WARPGLASS_VECTORS(uchar, unsigned char)
WARPGLASS_VECTORS(char, signed char)
WARPGLASS_VECTORS(ushort, unsigned short)
WARPGLASS_VECTORS(short, short)
WARPGLASS_VECTORS(uint, unsigned)
WARPGLASS_VECTORS(int, int)
WARPGLASS_VECTORS(float, float)
WARPGLASS_VECTORS(double, double)
#undef WARPGLASS_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#define WARPGLASS_BUILT_IN(name)                                                           \
  __device__ inline __cuda_builtin_##name##_t::operator dim3() const { return {x, y, z}; } \
  __device__ inline __cuda_builtin_##name##_t::operator uint3() const { return {x, y, z}; }
WARPGLASS_BUILT_IN(threadIdx)
WARPGLASS_BUILT_IN(blockIdx)
WARPGLASS_BUILT_IN(blockDim)
WARPGLASS_BUILT_IN(gridDim)
#undef WARPGLASS_BUILT_IN

extern "C" {
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t);
__device__ void free(void*);
__device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t);
}
WARPGLASS_INTRINSIC void __assert_fail(const char* text, const char* file, unsigned line,
                                       const char* function) {
  __assertfail(text, file, line, function, 1);
}
WARPGLASS_INTRINSIC void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
WARPGLASS_INTRINSIC void* memset(void* to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

WARPGLASS_INTRINSIC void __trap() { asm volatile("trap;"); }
WARPGLASS_INTRINSIC void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
WARPGLASS_INTRINSIC void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
WARPGLASS_INTRINSIC void __syncwarp(unsigned mask = ~0U) {
  asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory");
}

template <class T>
WARPGLASS_INTRINSIC T __ldg(const T* address) {
  return *address;
}

// A result and up to three arguments, all of 32 bits.
#define WARPGLASS_INSTRUCTION(Result, name, parameters, text, ...) \
  WARPGLASS_INTRINSIC Result name parameters {                     \
    Result result;                                                 \
    asm volatile(text ";" : "=r"(result) : __VA_ARGS__);           \
    return result;                                                 \
  }
WARPGLASS_INSTRUCTION(unsigned, __activemask, (), "activemask.b32 %0")
WARPGLASS_INSTRUCTION(unsigned, __ballot_sync, (unsigned mask, int vote),
                      "{ .reg .pred p; setp.ne.s32 p, %2, 0; vote.sync.ballot.b32 %0, p, %1; }", "r"(mask),
                      "r"(vote))
WARPGLASS_INSTRUCTION(unsigned, __match_any_sync, (unsigned mask, unsigned value),
                      "match.any.sync.b32 %0, %2, %1", "r"(mask), "r"(value))
WARPGLASS_INSTRUCTION(int, __popc, (unsigned a), "popc.b32 %0, %1", "r"(a))
WARPGLASS_INSTRUCTION(int, __clz, (int a), "clz.b32 %0, %1", "r"(a))
WARPGLASS_INSTRUCTION(unsigned, __brev, (unsigned a), "brev.b32 %0, %1", "r"(a))
WARPGLASS_INSTRUCTION(int, __mul24, (int a, int b), "mul24.lo.s32 %0, %1, %2", "r"(a), "r"(b))
WARPGLASS_INSTRUCTION(unsigned, __umul24, (unsigned a, unsigned b), "mul24.lo.u32 %0, %1, %2", "r"(a), "r"(b))
WARPGLASS_INSTRUCTION(int, __mulhi, (int a, int b), "mul.hi.s32 %0, %1, %2", "r"(a), "r"(b))
WARPGLASS_INSTRUCTION(unsigned, __umulhi, (unsigned a, unsigned b), "mul.hi.u32 %0, %1, %2", "r"(a), "r"(b))
WARPGLASS_INSTRUCTION(unsigned, __vminu2, (unsigned a, unsigned b), "min.u16x2 %0, %1, %2", "r"(a), "r"(b))
WARPGLASS_INSTRUCTION(unsigned, __vmaxu2, (unsigned a, unsigned b), "max.u16x2 %0, %1, %2", "r"(a), "r"(b))
WARPGLASS_INSTRUCTION(unsigned, __byte_perm, (unsigned a, unsigned b, unsigned c), "prmt.b32 %0, %1, %2, %3",
                      "r"(a), "r"(b), "r"(c & 0x7777))
WARPGLASS_INSTRUCTION(unsigned, __dp4a, (unsigned a, unsigned b, unsigned c), "dp4a.u32.u32 %0, %1, %2, %3",
                      "r"(a), "r"(b), "r"(c))
WARPGLASS_INSTRUCTION(int, __dp4a, (int a, int b, int c), "dp4a.s32.s32 %0, %1, %2, %3", "r"(a), "r"(b),
                      "r"(c))
WARPGLASS_INSTRUCTION(unsigned, __dp2a_lo, (unsigned a, unsigned b, unsigned c),
                      "dp2a.lo.u32.u32 %0, %1, %2, %3", "r"(a), "r"(b), "r"(c))
WARPGLASS_INSTRUCTION(unsigned, __dp2a_hi, (unsigned a, unsigned b, unsigned c),
                      "dp2a.hi.u32.u32 %0, %1, %2, %3", "r"(a), "r"(b), "r"(c))

WARPGLASS_INTRINSIC int __ffs(int bits) { return bits == 0 ? 0 : __clz(__brev(bits)) + 1; }
WARPGLASS_INTRINSIC int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
WARPGLASS_INTRINSIC int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

// A wider value goes word by word.
#define WARPGLASS_SHUFFLE(name, mode, last)                                            \
  template <class T>                                                                   \
  WARPGLASS_INTRINSIC T name(unsigned mask, T value, int lane, int width = warpSize) { \
    unsigned words[(sizeof(T) + 3) / 4] = {};                                          \
    __builtin_memcpy(words, &value, sizeof value);                                     \
    for (unsigned& word : words)                                                       \
      asm volatile("shfl.sync." mode ".b32 %0, %0, %1, %2, %3;"                        \
                   : "+r"(word)                                                        \
                   : "r"(lane), "r"((warpSize - width) << 8 | last), "r"(mask));       \
    __builtin_memcpy(&value, words, sizeof value);                                     \
    return value;                                                                      \
  }
WARPGLASS_SHUFFLE(__shfl_sync, "idx", 31)
WARPGLASS_SHUFFLE(__shfl_up_sync, "up", 0)
WARPGLASS_SHUFFLE(__shfl_down_sync, "down", 31)
WARPGLASS_SHUFFLE(__shfl_xor_sync, "bfly", 31)
#undef WARPGLASS_SHUFFLE

#define WARPGLASS_ATOMIC(name, T, opcode, kind)                                                           \
  WARPGLASS_INTRINSIC T name(T* address, T value) {                                                       \
    T old;                                                                                                \
    asm volatile("atom." opcode " %0, [%1], %2;" : "=" kind(old) : "l"(address), kind(value) : "memory"); \
    return old;                                                                                           \
  }
#define WARPGLASS_INTEGER_ATOMICS(T, type, bits, kind)                                           \
  WARPGLASS_ATOMIC(atomicAdd, T, "add.u" bits, kind)                                             \
  WARPGLASS_ATOMIC(atomicMin, T, "min." type bits, kind)                                         \
  WARPGLASS_ATOMIC(atomicMax, T, "max." type bits, kind)                                         \
  WARPGLASS_ATOMIC(atomicExch, T, "exch.b" bits, kind)                                           \
  WARPGLASS_ATOMIC(atomicAnd, T, "and.b" bits, kind)                                             \
  WARPGLASS_ATOMIC(atomicOr, T, "or.b" bits, kind)                                               \
  WARPGLASS_ATOMIC(atomicXor, T, "xor.b" bits, kind)                                             \
  WARPGLASS_INTRINSIC T atomicSub(T* address, T value) { return atomicAdd(address, 0 - value); } \
  WARPGLASS_INTRINSIC T atomicCAS(T* address, T expected, T value) {                             \
    T old;                                                                                       \
    asm volatile("atom.cas.b" bits " %0, [%1], %2, %3;"                                          \
                 : "=" kind(old)                                                                 \
                 : "l"(address), kind(expected), kind(value)                                     \
                 : "memory");                                                                    \
    return old;                                                                                  \
  }
WARPGLASS_INTEGER_ATOMICS(int, "s", "32", "r")
WARPGLASS_INTEGER_ATOMICS(unsigned, "u", "32", "r")
WARPGLASS_INTEGER_ATOMICS(unsigned long long, "u", "64", "l")
WARPGLASS_ATOMIC(atomicInc, unsigned, "inc.u32", "r")
WARPGLASS_ATOMIC(atomicDec, unsigned, "dec.u32", "r")
WARPGLASS_ATOMIC(atomicAdd, float, "add.f32", "f")
WARPGLASS_ATOMIC(atomicExch, float, "exch.b32", "f")
WARPGLASS_ATOMIC(atomicAdd, double, "add.f64", "d")
#undef WARPGLASS_INTEGER_ATOMICS
#undef WARPGLASS_ATOMIC
