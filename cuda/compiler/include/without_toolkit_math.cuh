// Mathematics. It comes before <math.h>, so that std:: finds these too. The interpreter supplies the
// functions whose names start with __nv_.
#pragma once

#define WARPGLASS_FUNCTION(name, parameters_of, arguments, as_float, as_double)         \
  WARPGLASS_INTRINSIC float name##f parameters_of(float) { return as_float arguments; } \
  WARPGLASS_INTRINSIC float name parameters_of(float) { return as_float arguments; }    \
  WARPGLASS_INTRINSIC double name parameters_of(double) { return as_double arguments; } \
  namespace std {                                                                       \
  using ::name;                                                                         \
  using ::name##f;                                                                      \
  }
#define WARPGLASS_ONE(T) (T a)
#define WARPGLASS_TWO(T) (T a, T b)
#define WARPGLASS_THREE(T) (T a, T b, T c)
#define WARPGLASS_NATIVE(name, parameters_of, arguments) \
  WARPGLASS_FUNCTION(name, parameters_of, arguments, __builtin_##name##f, __builtin_##name)
#define WARPGLASS_SUPPLIED(name, parameters_of, arguments)                                \
  extern "C" __device__ __attribute__((const)) float __nv_##name##f parameters_of(float); \
  extern "C" __device__ __attribute__((const)) double __nv_##name parameters_of(double);  \
  WARPGLASS_FUNCTION(name, parameters_of, arguments, __nv_##name##f, __nv_##name)

WARPGLASS_NATIVE(sqrt, WARPGLASS_ONE, (a))
WARPGLASS_NATIVE(fabs, WARPGLASS_ONE, (a))
WARPGLASS_NATIVE(floor, WARPGLASS_ONE, (a))
WARPGLASS_NATIVE(ceil, WARPGLASS_ONE, (a))
WARPGLASS_NATIVE(trunc, WARPGLASS_ONE, (a))
WARPGLASS_NATIVE(rint, WARPGLASS_ONE, (a))
WARPGLASS_NATIVE(nearbyint, WARPGLASS_ONE, (a))
WARPGLASS_NATIVE(fmin, WARPGLASS_TWO, (a, b))
WARPGLASS_NATIVE(fmax, WARPGLASS_TWO, (a, b))
WARPGLASS_NATIVE(copysign, WARPGLASS_TWO, (a, b))
WARPGLASS_NATIVE(fma, WARPGLASS_THREE, (a, b, c))
WARPGLASS_SUPPLIED(sin, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(cos, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(tan, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(asin, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(acos, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(atan, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(sinh, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(cosh, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(tanh, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(asinh, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(acosh, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(atanh, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(exp, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(exp2, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(expm1, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(log, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(log2, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(log10, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(log1p, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(cbrt, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(erf, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(erfc, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(tgamma, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(round, WARPGLASS_ONE, (a))
WARPGLASS_SUPPLIED(atan2, WARPGLASS_TWO, (a, b))
WARPGLASS_SUPPLIED(pow, WARPGLASS_TWO, (a, b))
WARPGLASS_SUPPLIED(hypot, WARPGLASS_TWO, (a, b))
WARPGLASS_SUPPLIED(fmod, WARPGLASS_TWO, (a, b))
WARPGLASS_SUPPLIED(remainder, WARPGLASS_TWO, (a, b))

WARPGLASS_INTRINSIC int abs(int a) { return a < 0 ? -a : a; }
WARPGLASS_INTRINSIC long labs(long a) { return a < 0 ? -a : a; }
WARPGLASS_INTRINSIC long lroundf(float a) { return static_cast<long>(roundf(a)); }
WARPGLASS_INTRINSIC long lround(double a) { return static_cast<long>(round(a)); }
WARPGLASS_INTRINSIC long lrintf(float a) { return static_cast<long>(rintf(a)); }
WARPGLASS_INTRINSIC float rsqrtf(float a) { return 1 / sqrtf(a); }
WARPGLASS_INTRINSIC float __expf(float a) { return expf(a); }
WARPGLASS_INTRINSIC float __logf(float a) { return logf(a); }
WARPGLASS_INTRINSIC float __log2f(float a) { return log2f(a); }
WARPGLASS_INTRINSIC float __sinf(float a) { return sinf(a); }
WARPGLASS_INTRINSIC float __cosf(float a) { return cosf(a); }
WARPGLASS_INTRINSIC float __powf(float a, float b) { return powf(a, b); }
WARPGLASS_INTRINSIC float __fdividef(float a, float b) { return a / b; }
WARPGLASS_INTRINSIC float __saturatef(float a) { return fminf(fmaxf(a, 0), 1); }
WARPGLASS_INTRINSIC float __fsqrt_rn(float a) { return sqrtf(a); }
WARPGLASS_INTRINSIC float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
WARPGLASS_INTRINSIC float __int2float_rn(int a) { return static_cast<float>(a); }
WARPGLASS_INTRINSIC float __uint2float_rn(unsigned a) { return static_cast<float>(a); }
WARPGLASS_INTRINSIC int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
WARPGLASS_INTRINSIC unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
WARPGLASS_INTRINSIC float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
WARPGLASS_INTRINSIC float __uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }

WARPGLASS_INSTRUCTION(float, __fadd_rn, (float a, float b), "add.rn.f32 %0, %1, %2", "f"(a), "f"(b))
WARPGLASS_INSTRUCTION(float, __fsub_rn, (float a, float b), "sub.rn.f32 %0, %1, %2", "f"(a), "f"(b))
WARPGLASS_INSTRUCTION(float, __fmul_rn, (float a, float b), "mul.rn.f32 %0, %1, %2", "f"(a), "f"(b))
WARPGLASS_INSTRUCTION(float, __fdiv_rn, (float a, float b), "div.rn.f32 %0, %1, %2", "f"(a), "f"(b))
WARPGLASS_INSTRUCTION(int, __float2int_rn, (float a), "cvt.rni.s32.f32 %0, %1", "f"(a))
WARPGLASS_INSTRUCTION(int, __float2int_rz, (float a), "cvt.rzi.s32.f32 %0, %1", "f"(a))
WARPGLASS_INSTRUCTION(int, __float2int_rd, (float a), "cvt.rmi.s32.f32 %0, %1", "f"(a))
WARPGLASS_INSTRUCTION(int, __float2int_ru, (float a), "cvt.rpi.s32.f32 %0, %1", "f"(a))
WARPGLASS_INSTRUCTION(unsigned, __float2uint_rn, (float a), "cvt.rni.u32.f32 %0, %1", "f"(a))
WARPGLASS_INSTRUCTION(unsigned, __float2uint_rz, (float a), "cvt.rzi.u32.f32 %0, %1", "f"(a))
WARPGLASS_INSTRUCTION(unsigned, __float2uint_rd, (float a), "cvt.rmi.u32.f32 %0, %1", "f"(a))
WARPGLASS_INSTRUCTION(unsigned, __float2uint_ru, (float a), "cvt.rpi.u32.f32 %0, %1", "f"(a))

#define WARPGLASS_EXTREMES(A, B, Both)                                                              \
  WARPGLASS_MAKE Both min(A a, B b) { return static_cast<Both>(b) < static_cast<Both>(a) ? b : a; } \
  WARPGLASS_MAKE Both max(A a, B b) { return static_cast<Both>(a) < static_cast<Both>(b) ? b : a; }
#define WARPGLASS_EITHER_SIGN(T)                \
  WARPGLASS_EXTREMES(T, T, T)                   \
  WARPGLASS_EXTREMES(T, unsigned T, unsigned T) \
  WARPGLASS_EXTREMES(unsigned T, T, unsigned T) \
  WARPGLASS_EXTREMES(unsigned T, unsigned T, unsigned T)
WARPGLASS_EITHER_SIGN(int)
WARPGLASS_EITHER_SIGN(long)
WARPGLASS_EITHER_SIGN(long long)
WARPGLASS_EXTREMES(float, float, float)
WARPGLASS_EXTREMES(float, double, double)
WARPGLASS_EXTREMES(double, float, double)
WARPGLASS_EXTREMES(double, double, double)
WARPGLASS_MAKE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
WARPGLASS_MAKE unsigned umax(unsigned a, unsigned b) { return max(a, b); }

#include <math.h>
#include <stdlib.h>
