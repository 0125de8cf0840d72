// Complex numbers as pairs of a real and an imaginary part.
#pragma once

#include <hip/hip_vector_types.h>

#include <math.h>

typedef float2 hipFloatComplex;
typedef double2 hipDoubleComplex;
typedef hipFloatComplex hipComplex;

// clang-format off
#define __HIP_COMPLEX(C, T, F) \
  __HIP_BOTH C make_##C(T real, T imaginary) { return make_##T##2(real, imaginary); } \
  __HIP_BOTH T hipCreal##F(C a) { return a.x; } \
  __HIP_BOTH T hipCimag##F(C a) { return a.y; } \
  __HIP_BOTH T hipCsqabs##F(C a) { return a.x * a.x + a.y * a.y; } \
  __HIP_BOTH T hipCabs##F(C a) { return hypot##F(a.x, a.y); } \
  __HIP_BOTH C hipConj##F(C a) { return make_##C(a.x, -a.y); } \
  __HIP_BOTH C hipCadd##F(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); } \
  __HIP_BOTH C hipCsub##F(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); } \
  __HIP_BOTH C hipCmul##F(C a, C b) { \
    return make_##C(a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y); \
  } \
  __HIP_BOTH C hipCfma##F(C a, C b, C c) { return hipCadd##F(hipCmul##F(a, b), c); } \
  __HIP_BOTH C hipCdiv##F(C a, C b) { \
    const C above = hipCmul##F(a, hipConj##F(b)); \
    return make_##C(above.x / hipCsqabs##F(b), above.y / hipCsqabs##F(b)); \
  }
__HIP_COMPLEX(hipFloatComplex, float, f)
__HIP_COMPLEX(hipDoubleComplex, double, )
#undef __HIP_COMPLEX
// clang-format on

__HIP_BOTH hipComplex make_hipComplex(float real, float imaginary) {
  return make_hipFloatComplex(real, imaginary);
}
__HIP_BOTH hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex a) {
  return make_hipFloatComplex((float)a.x, (float)a.y);
}
__HIP_BOTH hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex a) {
  return make_hipDoubleComplex(a.x, a.y);
}
