// RUN: %check-pass program
// CHECK: call {{.*}}@__omp_spirv_reduce_teams(ptr {{.*}}, i64 4, ptr @reduction
// CHECK: call {{.*}}@__omp_spirv_reduce_team(ptr {{.*}}, i64 4, ptr @reduction

void run(int *a, int n) {
#pragma omp target teams distribute parallel for reduction(+ : n)
  for (int i = 0; i < 999; i++)
    n += a[i];
}

// Clang's callback calls this too, and it is not the combiner.
#pragma omp begin declare target
int __kmpc_get_warp_size(void) { return 32; } // NOLINT(bugprone-reserved-identifier)
#pragma omp end declare target
