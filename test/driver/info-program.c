// RUN: rm -rf %t && mkdir %t && cd %t && export PATH=%build/bin:$PATH
// RUN: %offload-cc %s -o program
// RUN: omp-spirv-info program | FileCheck %s
// CHECK: Image of {{[0-9]+}} bytes, linked by omp-spirv
// CHECK: Kernel {{.*}}main
// CHECK-DAG: cpu shape:
// CHECK-DAG: gpu shape:
// CHECK-DAG: needs:{{.*}} Float64{{.*}} messages
//
// The extracted files are the modules that the linker made.
// RUN: %offload-cc %s -Xoffload-linker-spirv64 --dump-spirv=dumped -o program
// RUN: omp-spirv-info --json --extract 'a "folder"' program > report.json
// RUN: digests() { sha256sum "$1"/*.spv | cut -c-64 | sort -u; }
// RUN: diff <(digests dumped) <(digests 'a "folder"')
// RUN: python3 -m json.tool report.json | grep -F '"file": "a \"folder\"/kernel0.0.'
//
// RUN: %offload-cc -c %s -o object.o
// RUN: not omp-spirv-info object.o 2>&1 | grep 'has not linked'
// RUN: not omp-spirv-info %s 2>&1 | grep 'has no SPIR-V image'
// RUN: head -c 9000 program > cut && not omp-spirv-info cut 2>&1 | grep 'cut is damaged'
// RUN: not omp-spirv-info program 2>&1 > /dev/full | grep 'cannot write to standard output'
// RUN: not omp-spirv-info missing 2>&1 | grep 'omp-spirv: cannot read missing'
// RUN: not omp-spirv-info --extract folder 2>&1 | grep 'name one program'
// RUN: not omp-spirv-info --colour 2>&1 | grep 'see omp-spirv-info --help'
#include <stdio.h>

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target
  printf("%f\n", argc / 3.0);
}
