// Whole numbers that stay the same become constants, and only launches with those get that version.
// REQUIRES: level-zero && O2
// RUN: rm -rf %t && mkdir -p %t && cd %t
// RUN: %offload-cc %s -o program -Xoffload-linker-spirv64 --aot=sm_80
// RUN: with() { rm -f log; %run %mock-cuda LIBOMPTARGET_SPIRV_CACHE_DIR=cache OMP_SPIRV_MOCK_LOG=log \
// RUN:   OMP_SPIRV_MOCK_SLOW=general OMP_SPIRV_MOCK_PTX=ptx LIBOMPTARGET_SPIRV_BUILD_THREADS=1 "$@"; }
// RUN: eventually() { for try in $(seq 600); do eval "$1" && return; sleep 0.05; done; false; }

// RUN: eventually 'test $(grep -cs ^specialised log) -gt 9' | with ./program
// RUN: grep launch log | tail -3 | FileCheck %s --check-prefix=LAUNCH
// LAUNCH: {{^}}specialised launch {{.*}} 777
// LAUNCH-NEXT: {{^}}launch {{.*}} 778
// LAUNCH-NEXT: {{^}}specialised launch {{.*}} 777

// RUN: tac ptx | sed '/\.entry/q' | FileCheck %s --check-prefix=PTX
// PTX-DAG: mov.b{{32|64}} %r{{d?[0-9]+}}, 777U;
// PTX-DAG: mov.b16 %rs{{[0-9]+}}, 253U;
// PTX-DAG: ld.param

// A later run finds it in the cache, and drops it after its four turns if it is slower.
// RUN: rm log && eventually 'test $(grep -cs ^launch log) -gt 50' \
// RUN:   | with env OMP_SPIRV_MOCK_SLOW=specialised ./program
// RUN: grep cuInit log | count 1
// RUN: grep ^specialised log | count 4

// Nothing is specialised if that is turned off.
// RUN: sleep 0.3 | with env LIBOMPTARGET_SPIRV_BUILD_THREADS=0 ./program && not grep specialised log
#include <poll.h>

static long results[64];

static void divide(int step, int divisor, signed char offset) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++)
    results[i] = (i + step) / divisor + offset;
}

int main(void) {
#pragma omp target enter data map(alloc : results)
  struct pollfd input = {0, POLLIN, 0};
  for (int step = 0; poll(&input, 1, 2) == 0; step++)
    divide(step, 777, -3);
  divide(0, 777, -3);
  divide(0, 778, -3);
  divide(0, 777, -3);
}
