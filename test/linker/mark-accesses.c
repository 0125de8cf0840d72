// RUN: env LINK_OPTION=--sanitize %check-pass program -g
// CHECK: store i32 7, {{.*}} !omp_spirv.site ![[SITE:[0-9]+]]
// CHECK: ![[SITE]] = !{!"{{.*}}mark-accesses.c:[[@LINE+7]]:19\0Athe target region in run at line [[@LINE+6]]\0Alist->values"}
struct List {
  int *values;
};

void run(struct List *list, int n) {
#pragma omp target
  list->values[n] = 7;
}
