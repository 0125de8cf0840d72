// Globals that are large or point to others, with constructors, destructors and guarded statics.
// RUN: %offload-cxx %s -o %t
// RUN: %run %t | FileCheck %s
// CHECK: end of main
// CHECK: destroyed on the device with 8
#include "Inputs/expect.h"

#pragma omp begin declare target
struct Noisy {
  int value;
  explicit Noisy(int value) : value(value) {}
  ~Noisy() {
    if (!omp_is_initial_device())
      printf("destroyed on the device with %d\n", value);
  }
};

alignas(256) char large[3 << 20];
int table[] = {1, 2, 3};
int *into[] = {&table[2], nullptr};
const char *const words[] = {"one", "two"};
Noisy noisy(table[2] + 4);
int initialisations;

int once() {
  static const int value = ++initialisations;
  return value;
}
#pragma omp end declare target

int linked = 5;
#pragma omp declare target link(linked)

int main() {
  int one = 1;
  linked = 6;
#pragma omp target teams distribute parallel for map(to : linked)
  for (int i = 0; i < 300; i++) {
    EXPECT(*into[one - 1] == 3 && into[one] == nullptr && words[one][1] == 'w' && linked == 6);
    EXPECT(once() == 1 && reinterpret_cast<unsigned long>(large + one) % 256 == 1);
    if (i == 0)
      large[sizeof large - 1] = static_cast<char>(noisy.value++);
  }
  VERIFY();
#pragma omp target update from(large[sizeof large - 1 : 1])
  CHECK(large[sizeof large - 1] == 7);
  puts("end of main");
}
