// A kernel that faults is named, with the pointers that it got without a mapping.
// REQUIRES: level-zero
// RUN: %offload-cxx -g %s -o %t
// DEFINE: %{fault} = not --crash %run env OMP_SPIRV_MOCK_FAIL=zeEventHostSynchronize \
// DEFINE:   OMP_SPIRV_MOCK_FAIL_AFTER=1000
// RUN: %{fault} %t 2>&1 | FileCheck %s
// RUN: %{fault} LIBOMPTARGET_PLUGIN_PROFILE=T %t 2>&1 | FileCheck %s
#include <cstdlib>

struct Series {
  long length;
  double *values;
};

// CHECK: error: target region scale({{.*}}):[[@LINE+3]] at {{.*}}fault-note.cpp
// CHECK: note: {{.*}} not mapped: 'factor' = 0x{{[0-9a-f]+}}, byte 8 of 'series' = 0x
static void scale(Series &series, const double *factor) {
#pragma omp target
  series.values[0] *= *factor;
}

int main() {
  double value = 2, factor = 3;
  Series series{1, &value};
#pragma omp target enter data map(to : series)
  // The test driver runs kernels on the CPU, where they do not fault; so have the next wait fail.
  setenv("OMP_SPIRV_MOCK_FAIL_AFTER", "0", 1);
  scale(series, &factor);
}
