// The number of threads is known only at run time. Iterations overlap unless it is 1.
// RUN: %offload-cc --offload-device-only -emit-llvm -c %s -o %t.bc
// RUN: %spirv-link %t.bc -o %t --jobs=1 --print-ir-after=mark-independent-loops | \
// RUN:   sed -n '/^; gpu after/,$p' | FileCheck %s
// CHECK: icmp ne i32 %{{.*}}, 1
// CHECK: store i32 {{.*}}, !tbaa ![[#]]{{$}}
// CHECK: store i32 {{.*}}, !llvm.access.group

void run(int *to, const int *from, int n, int teams, int threads) {
#pragma omp target teams distribute parallel for num_teams(teams) num_threads(threads)
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}
