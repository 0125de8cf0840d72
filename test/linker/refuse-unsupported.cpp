// RUN: refuses() { not %offload-cxx -g -shared -fPIC -D$1 %s -o %t 2>&1 | FileCheck %s --check-prefix=$1; }
// RUN: refuses WIDE && refuses ASSEMBLY && refuses DETACHED
// What no kernel reaches is no fault.
// RUN: %offload-cxx -shared -fPIC %s -o %t
#include <omp.h>

#pragma omp begin declare target
int undefined(int);
int unreached(int x) { return undefined(x); }
#pragma omp end declare target

void run(int *a) {
#pragma omp target
  {
    a[0] = 1;
#if defined(WIDE)
    // WIDE: error: {{.*}}long double
    a[1] = static_cast<int>(__builtin_sinl(a[2]));
#elif defined(ASSEMBLY)
    // ASSEMBLY: inline assembly is not supported on the device, in {{.*}}.cpp:[[@LINE+1]])
    __asm__ volatile("nop");
#elif defined(DETACHED)
    // DETACHED: detached tasks are not supported on the device
    omp_event_handle_t event;
#pragma omp task detach(event)
    a[1] = 2;
#endif
  }
}
