// RUN: %check-pass cpu
// CHECK-DAG: alloca [264 x i8], align 8
// CHECK-DAG: and i64 %{{.*}}, 255
// A variable that every driver can align stays as it is.
// CHECK-DAG: %modest{{.*}} = alloca [8 x i8], align 64

void run(void **where) {
#pragma omp target
  {
    _Alignas(256) char demanding[8];
    _Alignas(64) char modest[8];
    where[0] = demanding;
    where[1] = modest;
  }
}
