// The functions of libm that drivers provide, for `float` and `double`. deviceRTL/Math.cpp makes
// the others out of these. Freestanding: the device runtime includes this file.
#pragma once

// clang-format off

/// X(C's name, parameters, LLVM's intrinsic, OpenCL.std's name, who computes it on a GPU,
///   who does in the CPU shape)
///
/// A function with an intrinsic is folded and vectorised by LLVM. For NVIDIA's and AMD's cards,
/// `Processor` means that LLVM's code generator has it, and `Library` that the vendor's bitcode
/// does. `Own` means that deviceRTL/maths has it, `Driver` that its result is exact, and `EachLane`
/// that only the driver's scalar form is used.
#define OMP_SPIRV_MATHS(X) \
  X(acos,      Unary,   acos,          acos,      Library,   Own) \
  X(acosh,     Unary,   not_intrinsic, acosh,     Library,   Own) \
  X(asin,      Unary,   asin,          asin,      Library,   Own) \
  X(asinh,     Unary,   not_intrinsic, asinh,     Library,   Own) \
  X(atan,      Unary,   atan,          atan,      Library,   Own) \
  X(atan2,     Binary,  atan2,         atan2,     Library,   Own) \
  X(atanh,     Unary,   not_intrinsic, atanh,     Library,   Own) \
  X(cbrt,      Unary,   not_intrinsic, cbrt,      Library,   Own) \
  X(ceil,      Unary,   ceil,          ceil,      Processor, Driver) \
  X(copysign,  Binary,  copysign,      copysign,  Processor, Driver) \
  X(cos,       Unary,   cos,           cos,       Library,   Own) \
  X(cosh,      Unary,   cosh,          cosh,      Library,   Own) \
  X(cospi,     Unary,   not_intrinsic, cospi,     Library,   EachLane) \
  X(erf,       Unary,   not_intrinsic, erf,       Library,   Own) \
  X(erfc,      Unary,   not_intrinsic, erfc,      Library,   Own) \
  X(exp,       Unary,   exp,           exp,       Library,   Own) \
  X(exp10,     Unary,   exp10,         exp10,     Library,   Own) \
  X(exp2,      Unary,   exp2,          exp2,      Library,   Own) \
  X(expm1,     Unary,   not_intrinsic, expm1,     Library,   Own) \
  X(fabs,      Unary,   fabs,          fabs,      Processor, Driver) \
  X(fdim,      Binary,  not_intrinsic, fdim,      Library,   Driver) \
  X(floor,     Unary,   floor,         floor,     Processor, Driver) \
  X(fma,       Ternary, fma,           fma,       Processor, Driver) \
  X(fmax,      Binary,  maxnum,        fmax,      Processor, Driver) \
  X(fmin,      Binary,  minnum,        fmin,      Processor, Driver) \
  X(fmod,      Binary,  not_intrinsic, fmod,      Library,   Driver) \
  X(hypot,     Binary,  not_intrinsic, hypot,     Library,   Own) \
  X(ldexp,     Scaled,  ldexp,         ldexp,     Library,   Driver) \
  X(lgamma,    Unary,   not_intrinsic, lgamma,    Library,   EachLane) \
  X(log,       Unary,   log,           log,       Library,   Own) \
  X(log10,     Unary,   log10,         log10,     Library,   Own) \
  X(log1p,     Unary,   not_intrinsic, log1p,     Library,   Own) \
  X(log2,      Unary,   log2,          log2,      Library,   Own) \
  X(logb,      Unary,   not_intrinsic, logb,      Library,   Driver) \
  X(nextafter, Binary,  not_intrinsic, nextafter, Library,   Driver) \
  X(pow,       Binary,  pow,           pow,       Library,   Own) \
  X(powi,      Scaled,  powi,          pown,      Library,   EachLane) \
  X(remainder, Binary,  not_intrinsic, remainder, Library,   Driver) \
  X(rint,      Unary,   rint,          rint,      Processor, Driver) \
  X(nearbyint, Unary,   nearbyint,     rint,      Processor, Driver) \
  X(roundeven, Unary,   roundeven,     rint,      Processor, Driver) \
  X(round,     Unary,   round,         round,     Library,   Driver) \
  X(rsqrt,     Unary,   not_intrinsic, rsqrt,     Library,   Own) \
  X(sin,       Unary,   sin,           sin,       Library,   Own) \
  X(sinh,      Unary,   sinh,          sinh,      Library,   Own) \
  X(sinpi,     Unary,   not_intrinsic, sinpi,     Library,   EachLane) \
  X(sqrt,      Unary,   sqrt,          sqrt,      Processor, Driver) \
  X(tan,       Unary,   tan,           tan,       Library,   Own) \
  X(tanh,      Unary,   tanh,          tanh,      Library,   Own) \
  X(tgamma,    Unary,   not_intrinsic, tgamma,    Library,   EachLane) \
  X(trunc,     Unary,   trunc,         trunc,     Processor, Driver)

// clang-format on
