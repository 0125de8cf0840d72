// RUN: %hip-cxx %s -o %t
// RUN: %run %t
#include "Inputs/hip-check.h"

#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>

#include <complex>

__device__ bool near(double value, double exact, double error) {
  return fabs(value - exact) <= error * fabs(exact);
}

// `one` keeps the compiler from working these out.
__global__ void reals(float one) {
  const double wide = one;
  EXPECT(near(std::sin(one), 0.8414709848, 1e-6) && near(exp(wide), 2.718281828459045, 1e-15));
  EXPECT(rsqrtf(4 * one) > 0.4999f && pow(2 * one, 3) == 8 && std::abs(-2L) == 2);
  EXPECT(max(one, 2) == 2 && min(3u, 4) == 3 && min(one, NAN) == 1 && isinf(one / 0));
  EXPECT(near(__expf(one), 2.7182818, 1e-3) && __expf(-one / 0) == 0);
  EXPECT(near(__fdividef(1, 3 * one), 1 / 3.0, 1e-3) && __saturatef(2 * one) == 1);
  EXPECT(near(erfinv(wide / 2), 0.4769362762044699, 1e-14) && erfinvf(-one) == -INFINITY);
  EXPECT(near(erfcinv(wide * 1e-100), 15.065574702592645, 1e-14));
  EXPECT(near(normcdfinvf(one * 0.975f), 1.959964, 1e-5) && near(erfcxf(9 * one), 0.0623077, 1e-5));
  EXPECT(std::norm(std::complex<float>(one, 2) * std::complex<float>(3, one)) == 50);
  EXPECT(hipCdivf(make_hipComplex(-5, 10 * one), make_hipComplex(1, 2)) == make_float2(3, 4));
}

__global__ void roundings(float one) {
  const float step = 0x1p-23f, tiny = 1e-30f * one;
  EXPECT(__fadd_ru(one, tiny) == 1 + step && __fadd_rz(one, -tiny) == 1 - step / 2);
  EXPECT(__fadd_rd(one, tiny) == 1 && __fmul_rz(3e38f, 2 * one) == 0x1.fffffep127f);
  EXPECT(__fmul_ru(one + step, one + step) == 1 + 3 * step);
  EXPECT(__ddiv_ru(one, 3) > __ddiv_rd(one, 3) && __dsqrt_ru(4 * one) == 2);
  // The product is rounded before it is added.
  EXPECT(__fadd_rn(__fmul_rn(one + step, one - step), -1) == 0);
  EXPECT(__float2int_rd(-one / 2) == -1 && __float2int_rn(2.5f * one) == 2);
  EXPECT(__float2int_rz(1e20f * one) == INT_MAX && __float2uint_rn(-one) == 0);
  EXPECT(__int2float_rz(INT_MAX * int(one)) == 0x1.fffffep30f && __float_as_int(one) == 0x3f800000);
}

__global__ void integers(int one) {
  EXPECT(__clz(one - 1) == 32 && __clzll(one) == 63 && __ffs(8 * one) == 4 && __popc(-one) == 32);
  EXPECT(__brev(one) == 1u << 31 && __mul24(0x1ffffff * one, 2) == -2);
  EXPECT(__umul64hi(~0ULL * one, 4) == 3 && __mul64hi(-one, 5) == -1);
  EXPECT(__byte_perm(0x33221100 * one, 0x77665544, 0x7410) == 0x77441100);
  int4 vector = make_int4(one, 2, 3, 4) * 2 + int4(1);
  vector -= vector % 4;
  EXPECT(vector == int4(0, 4, 4, 8) && -vector != vector);
  static_assert(alignof(float4) == 16 && sizeof(float3) == 12 && alignof(short2) == 4);
}

__global__ void narrow(half one, half2 *sum) {
  EXPECT(__half_as_ushort(one / half(3)) == 0x3555 && __half2float(hsqrt(one + half(3))) == 2);
  EXPECT(__float2half(2049 * float(one)) == half(2048) && __float2half_ru(2049) == half(2050));
  const half2 pair = __hfma2(__halves2half2(one, -one), __float2half2_rn(2), half2(one, one));
  EXPECT(__half22float2(pair) == make_float2(3, -1) && __hgt2(pair, half2(0, 0)) == half2(1, 0));
  EXPECT(__shfl_xor(half(threadIdx.x), 1) == half(threadIdx.x ^ 1));
  atomicAdd(sum, pair);
  const __hip_bfloat16 coarse = __float2bfloat16(257 * float(one));
  EXPECT(__bfloat16_as_ushort(coarse) == 0x4380 && float(coarse * coarse) == 65536);
}

int main() {
  half2 *sum;
  OK(hipMallocManaged(&sum, sizeof *sum));
  *sum = __floats2half2_rn(0.5f, 0);
  reals<<<1, 1>>>(1);
  roundings<<<1, 1>>>(1);
  integers<<<1, 1>>>(1);
  narrow<<<1, 4>>>(1.0f, sum);
  finish();
  CHECK(__low2float(*sum) == 12.5f && __high2float(*sum) == -4);
}
