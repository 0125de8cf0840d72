// Integer intrinsics, and the bits of floating-point numbers.
#pragma once

// Some counts are unsigned in HIP where CUDA's are not.
__HIP_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__HIP_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__HIP_DEVICE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
__HIP_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__HIP_DEVICE unsigned __ffs(int x) { return __builtin_ffs(x); }
__HIP_DEVICE unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
__HIP_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__HIP_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

__HIP_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__HIP_DEVICE int __mul24(int a, int b) {
  return (unsigned)((int)((unsigned)a << 8) >> 8) * (unsigned)((int)((unsigned)b << 8) >> 8);
}
__HIP_DEVICE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
__HIP_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
__HIP_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}
__HIP_DEVICE long long __mul64hi(long long a, long long b) {
  return __umul64hi(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}

// Averages that cannot overflow, rounded down or up, and distances added to a third number.
__HIP_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__HIP_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__HIP_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__HIP_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
__HIP_DEVICE unsigned __sad(int a, int b, unsigned c) {
  return (a > b ? (unsigned)a - b : (unsigned)b - a) + c;
}
__HIP_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned c) {
  return (a > b ? a - b : b - a) + c;
}

__HIP_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
__HIP_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
__HIP_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__HIP_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

/// Each of the selector's four low hexadecimal digits picks one of the eight bytes.
__HIP_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned picked = 0;
#pragma unroll
  for (int place = 0; place < 4; ++place)
    picked |= (unsigned)(bytes >> 8 * (selector >> 4 * place & 7) & 0xff) << 8 * place;
  return picked;
}

__HIP_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__HIP_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__HIP_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__HIP_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__HIP_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__HIP_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__HIP_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__HIP_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__HIP_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

template <class T>
__HIP_DEVICE T __ldg(const T *from) {
  return *from;
}
