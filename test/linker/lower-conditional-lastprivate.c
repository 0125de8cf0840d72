// RUN: %check-pass program
// CHECK: define {{.*}}_omp_outlined(
// CHECK-NOT: @pl_cond_
// CHECK: call {{.*}}@__kmpc_critical({{.*}}@"_gomp_critical_user_own
// CHECK-NOT: call {{.*}}@__kmpc_critical(
// CHECK: call {{.*}}@__omp_spirv_latest_assignment(

void run(int *a, int n, int found) {
#pragma omp target parallel for lastprivate(conditional : found)
  for (int i = 0; i < n; i++) {
#pragma omp critical(own)
    a[0]++;
    if (a[i + 1])
      found = i;
  }
}
