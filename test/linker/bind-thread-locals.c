// RUN: %check-pass gpu
// CHECK-NOT: call {{.*}}@__omp_spirv_thread_local
// CHECK: call void @llvm.memset.p0.i64(ptr align 8 %{{[0-9]+}}, i8 0,
// CHECK-NOT: call {{.*}}@__omp_spirv_thread_local
#include <omp.h>

void run(int *a, int n) {
#pragma omp target
  {
    omp_set_num_threads(n);
    a[0] = omp_get_max_threads();
  }
}
