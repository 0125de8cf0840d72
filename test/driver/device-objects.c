// The device linker gets unoptimised bitcode, whatever the options.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for options in -O0 -O1 -O2 '-O3 -g' '-O2 -foffload-lto' '-O2 -save-temps' \
// RUN:     '-O2 -fsanitize=address,undefined -fcf-protection --coverage' \
// RUN:     '-O2 -fveclib=libmvec -fxray-instrument -fzero-call-used-regs=used -fsplit-machine-functions' \
// RUN:     '-O2 -fprofile-instr-generate -fcoverage-mapping -finstrument-functions'; do \
// RUN:   %offload-cc -Werror $options -c %s -o host.o && \
// RUN:   llvm-offload-binary host.o --image=file=device.bc,triple=spirv64,arch=generic && \
// RUN:   llvm-dis device.bc -o - | FileCheck %s --implicit-check-not='{{asan|ubsan|gcov|__prof|cyg}}' \
// RUN:   || exit 1; \
// RUN: done
//
// The device's intermediate forms can be had too.
// RUN: %offload-cc --offload-device-only -S %s -o - | FileCheck %s
// RUN: %offload-cc --offload-device-only -E %s | grep 'omp target'
//
// Instrumentation still reaches the host.
// RUN: %offload-cc -fsanitize=address -c %s -o host.o && llvm-nm host.o | grep __asan_init

// CHECK: target triple = "spirv64"
// CHECK-DAG: define {{.*}}spir_kernel
// CHECK-DAG: alloca
// CHECK-DAG: mul nsw i32
int twice(int value) {
#pragma omp target map(value)
  value *= 2;
  return value;
}
