// The pass changes the manifest, not the IR. Two relocations are the variables' address cells.
// RUN: %offload-cc %s -shared -fPIC -o %t
// RUN: grep -ao '"globals":.*"kernels"' %t | FileCheck %s
// CHECK: "alignment":128
// CHECK-SAME: "relocations":[[[#POINTER:]],{{[0-9]+,[0-9]+}}]
// CHECK-SAME: "isMovable":true,"name":"pointer","offset":[[#POINTER]],"size":8
#pragma omp begin declare target
_Alignas(128) int table[3] = {1, 2, 3};
int *pointer = &table[1];
#pragma omp end declare target

void run(void) {
#pragma omp target
  ++*pointer;
}
