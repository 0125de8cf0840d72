// The functions of libm that drivers provide, for `float` and `double`. deviceRTL/Math.cpp makes
// the others out of these. Freestanding: the device runtime includes this file.
#pragma once

// clang-format off

/// X(C's name, parameters, LLVM's intrinsic, OpenCL.std's name, who computes it on an NVIDIA card)
///
/// A function with an intrinsic is folded and vectorised by LLVM. `Processor` means that NVIDIA's
/// instruction set has it, and `Library` that libdevice does, under C's name.
#define OMP_SPIRV_MATHS(X) \
  X(acos,      Unary,   acos,          acos,      Library) \
  X(acosh,     Unary,   not_intrinsic, acosh,     Library) \
  X(asin,      Unary,   asin,          asin,      Library) \
  X(asinh,     Unary,   not_intrinsic, asinh,     Library) \
  X(atan,      Unary,   atan,          atan,      Library) \
  X(atan2,     Binary,  atan2,         atan2,     Library) \
  X(atanh,     Unary,   not_intrinsic, atanh,     Library) \
  X(cbrt,      Unary,   not_intrinsic, cbrt,      Library) \
  X(ceil,      Unary,   ceil,          ceil,      Processor) \
  X(copysign,  Binary,  copysign,      copysign,  Processor) \
  X(cos,       Unary,   cos,           cos,       Library) \
  X(cosh,      Unary,   cosh,          cosh,      Library) \
  X(cospi,     Unary,   not_intrinsic, cospi,     Library) \
  X(erf,       Unary,   not_intrinsic, erf,       Library) \
  X(erfc,      Unary,   not_intrinsic, erfc,      Library) \
  X(exp,       Unary,   exp,           exp,       Library) \
  X(exp10,     Unary,   exp10,         exp10,     Library) \
  X(exp2,      Unary,   exp2,          exp2,      Library) \
  X(expm1,     Unary,   not_intrinsic, expm1,     Library) \
  X(fabs,      Unary,   fabs,          fabs,      Processor) \
  X(fdim,      Binary,  not_intrinsic, fdim,      Library) \
  X(floor,     Unary,   floor,         floor,     Processor) \
  X(fma,       Ternary, fma,           fma,       Processor) \
  X(fmax,      Binary,  maxnum,        fmax,      Processor) \
  X(fmin,      Binary,  minnum,        fmin,      Processor) \
  X(fmod,      Binary,  not_intrinsic, fmod,      Library) \
  X(hypot,     Binary,  not_intrinsic, hypot,     Library) \
  X(ldexp,     Scaled,  ldexp,         ldexp,     Library) \
  X(lgamma,    Unary,   not_intrinsic, lgamma,    Library) \
  X(log,       Unary,   log,           log,       Library) \
  X(log10,     Unary,   log10,         log10,     Library) \
  X(log1p,     Unary,   not_intrinsic, log1p,     Library) \
  X(log2,      Unary,   log2,          log2,      Library) \
  X(logb,      Unary,   not_intrinsic, logb,      Library) \
  X(nextafter, Binary,  not_intrinsic, nextafter, Library) \
  X(pow,       Binary,  pow,           pow,       Library) \
  X(powi,      Scaled,  powi,          pown,      Library) \
  X(remainder, Binary,  not_intrinsic, remainder, Library) \
  X(rint,      Unary,   rint,          rint,      Processor) \
  X(nearbyint, Unary,   nearbyint,     rint,      Processor) \
  X(roundeven, Unary,   roundeven,     rint,      Processor) \
  X(round,     Unary,   round,         round,     Library) \
  X(rsqrt,     Unary,   not_intrinsic, rsqrt,     Library) \
  X(sin,       Unary,   sin,           sin,       Library) \
  X(sinh,      Unary,   sinh,          sinh,      Library) \
  X(sinpi,     Unary,   not_intrinsic, sinpi,     Library) \
  X(sqrt,      Unary,   sqrt,          sqrt,      Processor) \
  X(tan,       Unary,   tan,           tan,       Library) \
  X(tanh,      Unary,   tanh,          tanh,      Library) \
  X(tgamma,    Unary,   not_intrinsic, tgamma,    Library) \
  X(trunc,     Unary,   trunc,         trunc,     Processor)

// clang-format on
