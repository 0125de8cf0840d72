// Where the host's code lets regions stay queued, and where it waits for them.
// RUN: %offload-cxx -O2 -fPIC --offload-host-only -S -emit-llvm -fno-unroll-loops %s -o %t.ll
// RUN: python3 %S/Inputs/queued_at.py %t.ll | sort | FileCheck %s --match-full-lines
#include <cmath>

extern "C" {
void opaque() noexcept;
void mayThrow();
[[gnu::pure]] double pureClock() noexcept;
void afterLoop() noexcept;
extern volatile int port;
int flag;
double sum;

#define REGION _Pragma("omp target") *data += step;
#define LOOP(name, ...)                                                                            \
  void name(int *data, int steps) {                                                                \
    for (int step = 0; step < steps; step++) {                                                     \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    afterLoop();                                                                                   \
  }

[[gnu::noinline]] void launches(int *data, int step) { REGION }
[[gnu::weak]] void replaceable(int *data, int step) { REGION }
[[gnu::noinline]] void computes(int step) { sum += std::sin(step); }
[[gnu::noinline]] void hidesCall() { opaque(), sum++; }
[[gnu::noinline]] void launchesAndThrows(int *data, int step) {
  REGION
  if (step == 9)
    mayThrow();
}
struct Guard {
  ~Guard() { opaque(); }
};

// The script follows every path. It gives what may be reached with work queued, other than a wait.
// CHECK: a_arithmetic: computes cos directive
LOOP(a_arithmetic, REGION sum += std::cos(step); computes(step))
// CHECK-NEXT: a_callee: directive
LOOP(a_callee, launches(data, step))
// CHECK-NEXT: a_rare_call: directive
LOOP(a_rare_call, REGION if (step % 100 == 0) opaque())
// CHECK-NEXT: a_unwinding: directive
LOOP(a_unwinding, const Guard guard;
     for (int each = 0; each < steps; each++) launchesAndThrows(data, each))
// CHECK-NEXT: a_update: directive
LOOP(a_update, _Pragma("omp target update to(data[0 : 1])") REGION)

// CHECK-NEXT: b_assembly:
LOOP(b_assembly, REGION asm volatile("nop"))
// CHECK-NEXT: b_atomic:
LOOP(b_atomic, REGION __atomic_store_n(&flag, 1, __ATOMIC_RELAXED))
// CHECK-NEXT: b_call:
LOOP(b_call, REGION opaque())
// CHECK-NEXT: b_cycle_counter:
LOOP(b_cycle_counter, REGION sum += __builtin_readcyclecounter())
// CHECK-NEXT: b_fence:
LOOP(b_fence, REGION __atomic_thread_fence(__ATOMIC_SEQ_CST))
// CHECK-NEXT: b_hidden_call:
LOOP(b_hidden_call, REGION hidesCall())
// CHECK-NEXT: b_nowait:
LOOP(b_nowait, _Pragma("omp target nowait") *data += step)
// CHECK-NEXT: b_pure_clock:
LOOP(b_pure_clock, REGION sum += pureClock())
// CHECK-NEXT: b_replaceable:
LOOP(b_replaceable, replaceable(data, step))
// CHECK-NEXT: b_volatile:
LOOP(b_volatile, REGION port = 1)

// Other files call these, so they return with nothing queued.
// CHECK-NEXT: computes:
// CHECK-NEXT: hidesCall:
// CHECK-NEXT: launches:
// CHECK-NEXT: launchesAndThrows:
// CHECK-NEXT: replaceable:
}
