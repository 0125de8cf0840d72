// A sine and a cosine of one angle, which NVIDIA cards compute together.
// RUN: %offload-cc %s -o %t -lm
// RUN: %run %t
#include "check.h"

#include <float.h>
#include <math.h>
#include <omp.h>

static int agrees(double got, double wanted, double epsilon) {
  if (isnan(wanted))
    return isnan(got);
  return !signbit(got) == !signbit(wanted) && fabs(got - wanted) <= 4 * epsilon * fabs(wanted);
}

int main(void) {
  enum { Count = 10 };
  double angles[Count] = {0, -0.0, 1e-30, 0.5, -2, 3.1415926, 1e6, -1e30, INFINITY, NAN};
  double wide[Count][2];
  float narrow[Count][2];
  int onHost = 0;
#pragma omp target teams distribute parallel for reduction(| : onHost)
  for (int i = 0; i < Count; i++) {
    const double angle = angles[i];
    wide[i][0] = sin(angle);
    wide[i][1] = cos(angle);
    narrow[i][1] = cosf((float)angle);
    narrow[i][0] = sinf((float)angle);
    onHost |= omp_is_initial_device();
  }
  CHECK(!onHost);
  for (int i = 0; i < Count; i++) {
    CHECK(agrees(wide[i][0], sin(angles[i]), DBL_EPSILON));
    CHECK(agrees(wide[i][1], cos(angles[i]), DBL_EPSILON));
    CHECK(agrees(narrow[i][0], sinf((float)angles[i]), FLT_EPSILON));
    CHECK(agrees(narrow[i][1], cosf((float)angles[i]), FLT_EPSILON));
  }
}
