// The team clears its cache, adds to it, and then adds it to the original.
// RUN: %check-pass gpu
// CHECK: call {{.*}}@__omp_spirv_local_memory(
// CHECK-DAG: call {{.*}}@__omp_spirv_barrier()
// CHECK-DAG: call {{.*}}@__omp_spirv_barrier()
// CHECK-DAG: atomicrmw add

void run(int *bins, int count, const int *keys, int n) {
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : count])
  for (int i = 0; i < n; i++)
    bins[keys[i]]++;
}
