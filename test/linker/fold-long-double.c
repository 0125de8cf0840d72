// RUN: %check-pass program
// CHECK: store x86_fp80 0xK4000C90FDAA22168C235
// CHECK: call {{.*}}x86_fp80 @{{.*}}acos

#pragma omp begin declare target
static long double minusOne(void) { return -1; }
void unreached(long double *a) {
  a[0] = __builtin_acosl(minusOne());
  a[1] = __builtin_acosl(a[2]);
}
#pragma omp end declare target

void run(int *a) {
#pragma omp target
  *a = 1;
}
