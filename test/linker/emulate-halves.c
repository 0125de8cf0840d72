// Each shape has a variant that keeps the type, and one that does not name it.
// RUN: rm -rf %t && %offload-cc -shared -fPIC %s -o %t.so -Xoffload-linker-spirv64 --dump-spirv=%t
// RUN: for shape in cpu gpu; do \
// RUN:   spirv-dis %t/*.$shape.spv | FileCheck %s --check-prefix=NATIVE; \
// RUN:   spirv-dis %t/*.$shape.widened.spv | FileCheck %s --implicit-check-not=half; \
// RUN: done
// NATIVE: OpCapability Float16{{$}}
// NATIVE: OpFMul %half
// CHECK: OpLoad %ushort
// CHECK: OpFMul %float

void run(_Float16 *x) {
#pragma omp target
  x[0] = x[1] * x[2];
}
