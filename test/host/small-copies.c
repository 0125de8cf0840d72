// A region's small data travels together, and only when it must.
// RUN: %offload-cc %s -o %t
// RUN: %run env LIBOMPTARGET_PLUGIN_PROFILE=1 %t 2>&1 | FileCheck %s
// RUN: %run %t
#include "check.h"

struct Settings {
  int factor, offset;
};

int steps = 10;

int main(void) {
  int sum[1] = {0};
  // In: 1, and back: 1.
#pragma omp target data map(sum)
  {
    // In: 2, since the data changes once. The kernel writes none of it, so nothing comes back.
    struct Settings settings = {2, 1};
    int table[3] = {1, 2, 3};
    for (int step = 0; step < steps; step++) {
      settings.offset = step < 5 ? 1 : 0;
#pragma omp target firstprivate(table)
      sum[0] += (settings.factor * table[step % 3]) + settings.offset;
    }

    // In: 10. The host's bytes are the same each time, but the device's are not.
    for (int step = 0; step < steps; step++) {
#pragma omp target map(to : table)
      sum[0] += table[step % 3]++ * table[(step + 1) % 3];
    }
  }
  CHECK(sum[0] == 43 + 35);

  // In: 10, and back: 10, for three items.
  int first = 0;
  int second[2] = {0};
  struct Settings third = {0};
  for (int step = 0; step < steps; step++) {
#pragma omp target map(first)
    first++, second[1] += 2, third.offset += 3;
  }
  CHECK(first == 10 && second[1] == 20 && third.offset == 30);

  // In: 2, and back: 2. The kernel writes through another name, and through an attached pointer.
  int *alias = second;
#pragma omp target map(second, alias[0 : 2])
  alias[0] = second[1] + 1;
  struct {
    int *pointer;
  } holder = {second};
#pragma omp target map(to : holder) map(second, holder.pointer[0 : 2])
  holder.pointer[1] = second[0] + 1;
  CHECK(second[0] == 21 && second[1] == 22);
}
// CHECK-DAG: {{^ *0 +25 .*}} copy to device
// CHECK-DAG: {{^ *0 +13 .*}} copy to host
