// RUN: %check-pass program
// CHECK: call {{.*}}@__omp_spirv_share_among_threads_32({{.*}}, i32 0)
// CHECK: call {{.*}}@__omp_spirv_begin_chunks(i32 3, i1 true, {{.*}}, i64 7)
// CHECK: call {{.*}}@__omp_spirv_next_chunk_64(

void run(int *a, int n) {
#pragma omp target parallel
  {
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      a[i] = 1;
#pragma omp for schedule(guided, 7) ordered
    for (long i = 0; i < n; i++)
      a[i] += 1;
  }
}
