// RUN: %check-pass cpu
// CHECK: @__omp_spirv_group_count()
// CHECK: %team = phi i32
// CHECK: br i1 %{{.*}}, label %team.next

void run(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
