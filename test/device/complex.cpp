// Complex arithmetic and functions agree with the host's, on both sides of the branch cuts.
// RUN: %offload-cxx -std=c++20 %s -o %t
// RUN: %run %t
#include "Inputs/agree.h"

#include <complex>

void compute(int index, double *out) {
  using namespace std;
  const double parts[] = {0.0, -0.0, 0.4, -0.6, 2.5, -3};
  const complex<double> z(parts[2 + index / 6], parts[index % 6]), w(1.5, -0.5);
  const complex<float> single(z);
  for (const complex<double> result : {z * w,
                                       w / z,
                                       exp(z),
                                       log(z),
                                       sqrt(z),
                                       pow(z, w),
                                       sin(z),
                                       cos(z),
                                       tan(z),
                                       sinh(z),
                                       cosh(z),
                                       tanh(z),
                                       asin(z),
                                       acos(z),
                                       atan(z),
                                       asinh(z),
                                       acosh(z),
                                       atanh(z),
                                       polar(abs(z), arg(z)),
                                       w * 1e300 / (z * 1e300),
                                       complex<double>(single * conj(single) / single)}) {
    *out++ = result.real();
    *out++ = result.imag();
  }
  out[-1] = round(out[-1] * 100);
  out[-2] = round(out[-2] * 100);
}

int main() {
  checkAgainstHost<double, 42, compute>(24, [](double host, double device) {
    return std::abs(host - device) <= 1e-14 * (1 + std::abs(host));
  });
}
