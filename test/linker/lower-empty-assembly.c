// RUN: %check-pass program
// CHECK-NOT: asm sideeffect ""
// CHECK: fence acq_rel
// CHECK-NOT: fence
// CHECK: asm sideeffect "nop"

#pragma omp begin declare target
void unreached(int a) {
  __asm__ volatile("" : : : "memory");
  __asm__ volatile("" : "+r"(a));
  __asm__ volatile("nop");
}
#pragma omp end declare target

void run(int *a) {
#pragma omp target
  *a = 1;
}
