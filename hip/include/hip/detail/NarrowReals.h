// `half` and `bfloat16` have the same functions, so hip_fp16.h and hip_bf16.h each include this,
// with these macros set:
//   __HIP_ONE, __HIP_PAIR   the types
//   __HIP_NAME(a, b)        a function's name, with the type's between the two parts
//   __HIP_OPERAND(x)        a value as the arithmetic type in which its operations are done
// The types have `__from` to make one of such a number, and convert to `float`.

// clang-format off
#define __HIP_ONE_OF(x) __HIP_ONE::__from(x)

__HIP_BOTH __HIP_ONE __HIP_NAME(__float2, )(float x) { return __HIP_ONE(x); }
__HIP_BOTH __HIP_ONE __HIP_NAME(__float2, _rn)(float x) { return __HIP_ONE(x); }
__HIP_BOTH __HIP_ONE __HIP_NAME(__double2, )(double x) { return __HIP_ONE(x); }
__HIP_BOTH float __HIP_NAME(__, 2float)(__HIP_ONE x) { return x; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(make_, 2)(__HIP_ONE x, __HIP_ONE y) { return {x, y}; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__halves2, 2)(__HIP_ONE x, __HIP_ONE y) { return {x, y}; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__float2, 2_rn)(float x) { return {x, x}; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__HIP_BOTH float2 __HIP_NAME(__, 22float2)(__HIP_PAIR a) { return {float(a.x), float(a.y)}; }
__HIP_BOTH __HIP_ONE __HIP_NAME(__low2, )(__HIP_PAIR a) { return a.x; }
__HIP_BOTH __HIP_ONE __HIP_NAME(__high2, )(__HIP_PAIR a) { return a.y; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__low2, 2)(__HIP_PAIR a) { return {a.x, a.x}; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__high2, 2)(__HIP_PAIR a) { return {a.y, a.y}; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__lows2, 2)(__HIP_PAIR a, __HIP_PAIR b) { return {a.x, b.x}; }
__HIP_BOTH __HIP_PAIR __HIP_NAME(__highs2, 2)(__HIP_PAIR a, __HIP_PAIR b) { return {a.y, b.y}; }
__HIP_BOTH __HIP_PAIR __lowhigh2highlow(__HIP_PAIR a) { return {a.y, a.x}; }
__HIP_BOTH float __low2float(__HIP_PAIR a) { return a.x; }
__HIP_BOTH float __high2float(__HIP_PAIR a) { return a.y; }

#define __HIP_BITS(name, T) \
  __HIP_BOTH T __HIP_NAME(__, _as_##name)(__HIP_ONE x) { return __builtin_bit_cast(T, x); } \
  __HIP_BOTH __HIP_ONE __HIP_NAME(__##name##_as_, )(T x) { return __builtin_bit_cast(__HIP_ONE, x); }
__HIP_BITS(short, short) __HIP_BITS(ushort, unsigned short)
#undef __HIP_BITS

// Each of these also defines the function for pairs, whose name has a 2 before the suffix.
#define __HIP_UNARY(name, pairName, expression) \
  __HIP_BOTH __HIP_ONE name(__HIP_ONE a) { return expression; } \
  __HIP_BOTH __HIP_PAIR pairName(__HIP_PAIR a) { return {name(a.x), name(a.y)}; }
#define __HIP_BINARY(name, suffix, expression) \
  __HIP_BOTH __HIP_ONE name##suffix(__HIP_ONE a, __HIP_ONE b) { return expression; } \
  __HIP_BOTH __HIP_PAIR name##2##suffix(__HIP_PAIR a, __HIP_PAIR b) { \
    return {name##suffix(a.x, b.x), name##suffix(a.y, b.y)}; \
  }
#define __HIP_TERNARY(suffix, expression) \
  __HIP_BOTH __HIP_ONE __hfma##suffix(__HIP_ONE a, __HIP_ONE b, __HIP_ONE c) { return expression; } \
  __HIP_BOTH __HIP_PAIR __hfma2##suffix(__HIP_PAIR a, __HIP_PAIR b, __HIP_PAIR c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
#define __HIP_SATURATED(x) __HIP_ONE(fminf(fmaxf(x, 0), 1))
#define __HIP_OPERATOR(T, op, name) \
  __HIP_BOTH T operator op(const T &a, const T &b) { return name(a, b); } \
  __HIP_BOTH T &operator op##=(T &a, const T &b) { return a = a op b; }
#define __HIP_ARITHMETIC(name, op) \
  __HIP_BINARY(name, , __HIP_ONE_OF(__HIP_OPERAND(a) op __HIP_OPERAND(b))) \
  __HIP_BINARY(name, _sat, __HIP_SATURATED(name(a, b))) \
  __HIP_OPERATOR(__HIP_ONE, op, name) __HIP_OPERATOR(__HIP_PAIR, op, name##2)
__HIP_ARITHMETIC(__hadd, +) __HIP_ARITHMETIC(__hsub, -) __HIP_ARITHMETIC(__hmul, *)
__HIP_ARITHMETIC(__hdiv, /)
__HIP_BOTH __HIP_PAIR __h2div(__HIP_PAIR a, __HIP_PAIR b) { return a / b; }
__HIP_BINARY(__hmin, , __HIP_ONE(fminf(a, b)))
__HIP_BINARY(__hmax, , __HIP_ONE(fmaxf(a, b)))
__HIP_TERNARY(, __HIP_ONE_OF(__builtin_elementwise_fma(__HIP_OPERAND(a), __HIP_OPERAND(b),
                                                       __HIP_OPERAND(c))))
__HIP_TERNARY(_sat, __HIP_SATURATED(__hfma(a, b, c)))
__HIP_TERNARY(_relu, __hmax(__hfma(a, b, c), __HIP_ONE(0)))
__HIP_UNARY(__hneg, __hneg2, __HIP_NAME(__ushort_as_, )(__HIP_NAME(__, _as_ushort)(a) ^ 0x8000))
__HIP_UNARY(__habs, __habs2, __HIP_NAME(__ushort_as_, )(__HIP_NAME(__, _as_ushort)(a) & 0x7fff))

#define __HIP_STEPS(T, negate, ...) \
  __HIP_BOTH T operator+(const T &a) { return a; } \
  __HIP_BOTH T operator-(const T &a) { return negate(a); } \
  __HIP_BOTH T &operator++(T &a) { return a += T(__VA_ARGS__); } \
  __HIP_BOTH T &operator--(T &a) { return a -= T(__VA_ARGS__); } \
  __HIP_BOTH T operator++(T &a, int) { const T old = a; ++a; return old; } \
  __HIP_BOTH T operator--(T &a, int) { const T old = a; --a; return old; }
__HIP_STEPS(__HIP_ONE, __hneg, 1) __HIP_STEPS(__HIP_PAIR, __hneg2, 1, 1)

/// For pairs there are two forms: a pair of 1 or 0, and whether it holds for both.
#define __HIP_TEST(name, expression) \
  __HIP_BOTH bool __h##name(__HIP_ONE left, __HIP_ONE right) { \
    const auto a = __HIP_OPERAND(left), b = __HIP_OPERAND(right); \
    return expression; \
  } \
  __HIP_BOTH __HIP_PAIR __h##name##2(__HIP_PAIR a, __HIP_PAIR b) { \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))}; \
  } \
  __HIP_BOTH bool __hb##name##2(__HIP_PAIR a, __HIP_PAIR b) { \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y); \
  }
/// The one with a `u` also holds for a NaN.
#define __HIP_COMPARISON(name, op, forOperator, expression) \
  __HIP_TEST(name, expression) __HIP_TEST(name##u, (expression) || a != a || b != b) \
  __HIP_BOTH bool operator op(const __HIP_ONE &a, const __HIP_ONE &b) { \
    return __h##forOperator(a, b); \
  } \
  __HIP_BOTH bool operator op(const __HIP_PAIR &a, const __HIP_PAIR &b) { \
    return __hb##forOperator##2(a, b); \
  }
__HIP_COMPARISON(eq, ==, eq, a == b) __HIP_COMPARISON(ne, !=, neu, a < b || a > b)
__HIP_COMPARISON(lt, <, lt, a < b) __HIP_COMPARISON(le, <=, le, a <= b)
__HIP_COMPARISON(gt, >, gt, a > b) __HIP_COMPARISON(ge, >=, ge, a >= b)
__HIP_BOTH bool __hisnan(__HIP_ONE a) { return a != a; }
__HIP_BOTH __HIP_PAIR __hisnan2(__HIP_PAIR a) { return __hneu2(a, a); }
__HIP_BOTH int __hisinf(__HIP_ONE a) { return __builtin_isinf_sign(float(a)); }

#define __HIP_MATHS(name, expression) __HIP_UNARY(h##name, h2##name, __HIP_ONE(expression))
__HIP_MATHS(sqrt, sqrtf(a)) __HIP_MATHS(rsqrt, 1 / sqrtf(a)) __HIP_MATHS(rcp, 1 / float(a))
__HIP_MATHS(exp, expf(a)) __HIP_MATHS(exp2, exp2f(a)) __HIP_MATHS(exp10, exp10f(a))
__HIP_MATHS(log, logf(a)) __HIP_MATHS(log2, log2f(a)) __HIP_MATHS(log10, log10f(a))
__HIP_MATHS(sin, sinf(a)) __HIP_MATHS(cos, cosf(a)) __HIP_MATHS(tanh, tanhf(a))
__HIP_MATHS(ceil, ceilf(a)) __HIP_MATHS(floor, floorf(a)) __HIP_MATHS(rint, rintf(a))
__HIP_MATHS(trunc, truncf(a))

#ifdef __HIP__
/// `exact` goes to the neighbour that the rounding asks for. Bits rise with a number's size.
template <__hip::Rounding mode>
__HIP_BOTH __HIP_ONE __HIP_NAME(__hip_rounded_, )(float exact) {
  const __HIP_ONE nearest(exact);
  const bool wantsLarger = mode == (exact < 0 ? __hip::Rounding::rd : __hip::Rounding::ru);
  const int step = wantsLarger ? fabsf(nearest) < fabsf(exact) : -(fabsf(nearest) > fabsf(exact));
  return __HIP_NAME(__ushort_as_, )(__HIP_NAME(__, _as_ushort)(nearest) + step);
}
#define __HIP_DIRECTED(m) \
  __HIP_BOTH __HIP_ONE __HIP_NAME(__float2, _##m)(float x) { \
    return __HIP_NAME(__hip_rounded_, )<__hip::Rounding::m>(x); \
  } \
  __HIP_INTEGERS(m)
#define __HIP_INTEGER(m, name, T) \
  __HIP_BOTH T __HIP_NAME(__, 2##name##_##m)(__HIP_ONE x) { \
    return __hip::toInteger<__hip::Rounding::m, T>(float(x)); \
  } \
  __HIP_DEVICE __HIP_ONE __HIP_NAME(__##name##2, _##m)(T x) { \
    return __HIP_NAME(__float2, _##m)(__hip::fromInteger<__hip::Rounding::m, float>(x)); \
  }
#define __HIP_INTEGERS(m) \
  __HIP_INTEGER(m, short, short) __HIP_INTEGER(m, ushort, unsigned short) \
  __HIP_INTEGER(m, int, int) __HIP_INTEGER(m, uint, unsigned) \
  __HIP_INTEGER(m, ll, long long) __HIP_INTEGER(m, ull, unsigned long long)
__HIP_INTEGERS(rn) __HIP_DIRECTED(rz) __HIP_DIRECTED(ru) __HIP_DIRECTED(rd)
#undef __HIP_DIRECTED
#undef __HIP_INTEGERS
#undef __HIP_INTEGER

#define __HIP_ATOMIC(T, Bits) \
  __HIP_DEVICE T atomicAdd(T *cell, T value) { \
    Bits seen = __atomic_load_n((Bits *)cell, __ATOMIC_RELAXED); \
    while (!__atomic_compare_exchange_n( \
        (Bits *)cell, &seen, __builtin_bit_cast(Bits, __builtin_bit_cast(T, seen) + value), false, \
        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {} \
    return __builtin_bit_cast(T, seen); \
  } \
  __HIP_DEVICE T unsafeAtomicAdd(T *cell, T value) { return atomicAdd(cell, value); }
__HIP_ATOMIC(__HIP_ONE, unsigned short) __HIP_ATOMIC(__HIP_PAIR, unsigned)
#undef __HIP_ATOMIC
#endif
// clang-format on

#undef __HIP_MATHS
#undef __HIP_COMPARISON
#undef __HIP_TEST
#undef __HIP_STEPS
#undef __HIP_ARITHMETIC
#undef __HIP_OPERATOR
#undef __HIP_SATURATED
#undef __HIP_TERNARY
#undef __HIP_BINARY
#undef __HIP_UNARY
#undef __HIP_ONE_OF
#undef __HIP_OPERAND
#undef __HIP_NAME
#undef __HIP_PAIR
#undef __HIP_ONE
