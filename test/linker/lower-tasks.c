// RUN: %check-pass program
// CHECK-NOT: call {{.*}}@__kmpc_omp_task_alloc
// CHECK: call {{.*}}@__omp_spirv_run_task(i32 1, ptr %{{.*}}, ptr @"_omp_task_entry

void run(int *a, int n) {
#pragma omp target
#pragma omp task
  a[0] = n;
}
