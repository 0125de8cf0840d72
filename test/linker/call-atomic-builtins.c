// RUN: %check-pass gpu
// CHECK-NOT: load atomic
// CHECK: call {{.*}}__spirv_AtomicLoad

void run(int *a) {
#pragma omp target
#pragma omp atomic read
  a[0] = a[1];
}
