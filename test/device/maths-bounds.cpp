// The CPU shape's own maths keeps OpenCL's error bounds and C's rules for special values, gets
// exact results exactly, and gives the same bits in a vector as in a loop's remainder.
// With an argument, this tries that many inputs and prints each function's worst error.
// REQUIRES: shape-cpu
// RUN: %offload-cxx -std=c++20 -O2 %s -o %t -Xoffload-linker-spirv64 --report 2>&1 | FileCheck %s
// RUN: %run %t
// CHECK-DAG: a loop runs 16 iterations at a time
// CHECK-DAG: a loop runs 8 iterations at a time
#include "check.h"

#include <omp.h>

#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <vector>

using namespace std;

template <class T>
T inverseRoot(T x) {
  return 1 / sqrt(x);
}
#ifdef __SPIRV__
extern "C" float rsqrtf(float);
extern "C" double rsqrt(double);
inline float inverseRoot(float x) { return rsqrtf(x); }
inline double inverseRoot(double x) { return rsqrt(x); }
#endif
inline float powerOfTen(float x) { return exp10f(x); }
inline double powerOfTen(double x) { return exp10(x); }
inline long double powerOfTen(long double x) { return exp10l(x); }

// clang-format off
/// X(value, OpenCL's bound in units of the last place, whether we promise exact results exactly)
#define FUNCTIONS(X) \
  X(exp(x), 3, 1) X(exp2(x), 3, 1) X(powerOfTen(x), 3, 1) X(expm1(x), 3, 0) X(log(x), 3, 1) \
  X(log2(x), 3, 1) X(log10(x), 3, 1) X(log1p(x), 2, 0) X(pow(x, y), 16, 1) X(cbrt(x), 2, 1) \
  X(inverseRoot(x), 2, 1) X(hypot(x, y), 4, 0) X(sin(x), 4, 1) X(cos(x), 4, 1) X(tan(x), 5, 1) \
  X(asin(x), 4, 1) X(acos(x), 4, 1) X(atan(x), 5, 1) X(atan2(x, y), 6, 0) X(sinh(x), 4, 0) \
  X(cosh(x), 4, 1) X(tanh(x), 5, 1) X(asinh(x), 4, 0) X(acosh(x), 4, 1) X(atanh(x), 5, 0) \
  X(erf(x), 16, 1) X(erfc(x), 16, 1)
// clang-format on

struct Function {
  const char *text;
  double bound;
  bool isExact;
  long double (*reference)(long double, long double);
};
#define DESCRIBE(value, bound, isExact)                                                            \
  {#value, bound, isExact, [](long double x, [[maybe_unused]] long double y) { return value; }},
const Function functions[] = {FUNCTIONS(DESCRIBE)};
constexpr int functionCount = size(functions);

/// Rows of 1 are too short for a vector.
template <class T>
vector<T> evaluate(const vector<T> &firsts, const vector<T> &seconds, int length) {
  const int n = firsts.size();
  vector<T> results(n * functionCount);
  const T *xs = firsts.data(), *ys = seconds.data();
  T *out = results.data();
  bool onHost = true;
#pragma omp target map(to : xs[0 : n], ys[0 : n]) map(from : out[0 : n * functionCount], onHost)
  {
    onHost = omp_is_initial_device();
    for (int row = 0; row < n; row += length)
#pragma omp simd
      for (int i = row; i < row + length; i++) {
        const T x = xs[i], y = ys[i];
        long column = 0;
#define STORE(value, bound, isExact) out[column++ * n + i] = value;
        FUNCTIONS(STORE)
      }
  }
  CHECK(!onHost);
  return results;
}

template <class T>
void makeInputs(vector<T> &xs, vector<T> &ys, size_t count) {
  using Limits = numeric_limits<T>;
  const auto add = [&](T x, T y) { xs.push_back(x), ys.push_back(y); };
  const T special[] = {0,
                       Limits::denorm_min(),
                       3 * Limits::denorm_min(),
                       Limits::min(),
                       0.5,
                       1,
                       2,
                       3,
                       1 / Limits::epsilon() + 1,
                       Limits::max(),
                       Limits::infinity(),
                       T(NAN)};
  for (const T x : special)
    for (const T y : special)
      add(x, y), add(-x, y), add(x, -y), add(-x, -y);
  for (int base = -40; base <= 40; base++)
    for (int exponent = -3; exponent < 36; exponent++)
      add(base, exponent);
  for (int k = 1; k < 200; k++)
    add(pow(10.0L, k % 23), 1), add(k * k * k, 0.5), add(k * k, 1.5), add(ldexp(1, k - 99), -1);

  mt19937_64 random; // NOLINT(bugprone-random-generator-seed): every run tries the same inputs.
  const auto between = [&](long double low, long double high) {
    return low + (high - low) * ldexp(static_cast<long double>(random()), -64);
  };
  const auto sign = [&] { return random() % 2 != 0 ? 1 : -1; };
  const int most = Limits::max_exponent, least = Limits::min_exponent - Limits::digits;
  while (xs.size() < count) {
    for (const double size : {1.0, 4.0, 30.0, -0.7 * least})
      add(between(-size, size), between(-size, size));
    add(sign() * exp2(between(least, most)), sign() * exp2(between(least, most)));
    add(sign() * exp2(between(-30, 45)), between(-2, 2));
    add(1 + sign() * exp2(between(-Limits::digits, 0)), between(-9, 9));
    add(round(exp2(between(0, 42))) * acos(0.0L), 1);
    add(sign() * (most + between(-1, 2)) * log(2.0L), 1);
    // The powers that are nearly out of range have the largest errors.
    const T base = between(0.5, 2);
    add(base, between(least, most) / log2(base));
  }
  xs.resize(count), ys.resize(count);
}

/// In units of the last place.
template <class T>
double errorOf(T found, long double exact, bool mustBeExact) {
  using Limits = numeric_limits<T>;
  const T nearest = exact;
  if (isnan(exact) || isnan(found))
    return isnan(exact) && isnan(found) ? 0 : INFINITY;
  if (signbit(found) != signbit(exact))
    return INFINITY;
  if (found == nearest && (isinf(found) || found == exact))
    return 0;
  // With its last bits clear, a reference is exact and not just rounded to look so.
  int exponent = 0;
  const long double digits = ldexp(frexp(exact, &exponent), min(Limits::digits, 40));
  if (exact == 0 ? found > 0 : mustBeExact && nearest == exact && digits == trunc(digits))
    return INFINITY;
  const long double reached =
      isinf(found) ? copysign(ldexp(1.0L, Limits::max_exponent), found) : found;
  return ldexp(abs(reached - exact), Limits::digits - max(exponent, Limits::min_exponent));
}

template <class T>
void check(int count, bool prints) {
  vector<T> xs, ys;
  makeInputs(xs, ys, count);
  const vector<T> inVectors = evaluate(xs, ys, count), alone = evaluate(xs, ys, 1);
  bool holds = true;
  for (int at = 0; const Function &function : functions) {
    double worst = 0;
    int where = 0, differences = 0;
    for (int i = 0; i < count; i++, at++) {
      differences += isnan(alone[at]) ? !isnan(inVectors[at])
                                      : alone[at] != inVectors[at] ||
                                            signbit(alone[at]) != signbit(inVectors[at]);
      const double error =
          errorOf(inVectors[at], function.reference(xs[i], ys[i]), function.isExact);
      if (error > worst)
        worst = error, where = i;
    }
    const bool isRight = worst <= function.bound && differences == 0;
    if (prints || !isRight)
      fprintf(stderr, "%zu-byte %s: off by %.2f for x = %.17g, y = %.17g; %d differ in vectors\n",
              sizeof(T), function.text, worst, xs[where], ys[where], differences);
    holds &= isRight;
  }
  CHECK(holds || prints);
}

int main(int argc, char **argv) {
  const int count = argc > 1 ? stoi(argv[1]) : 1 << 14;
  check<float>(count, argc > 1);
  check<double>(count, argc > 1);
}
