// The CUDA back end, on a mock driver that runs no kernel.
// REQUIRES: level-zero && O2
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %offload-cc %s -o plain -lm
// RUN: %offload-cc %s -o ahead -lm -Xoffload-linker-spirv64 --aot=sm_80
// RUN: %offload-cc %s -o too-new -lm -Xoffload-linker-spirv64 --aot=sm_100
// RUN: with() { rm -f log ptx; %run %mock-cuda LIBOMPTARGET_SPIRV_CACHE_DIR=cache \
// RUN:   OMP_SPIRV_MOCK_LOG=log OMP_SPIRV_MOCK_PTX=ptx "$@" > out 2>&1; }

// The first launch translates the kernel for this card, and later runs find it in the cache.
// RUN: with ./plain
// RUN: FileCheck %s --check-prefix=PTX < ptx
// PTX: .target sm_90
// PTX: .entry omp_{{[A-Za-z0-9_]+}}(
// PTX: sqrt.rn.f64
// RUN: %if ptxas %{ ptxas -arch=sm_90 ptx -o cubin %}
// RUN: with ./plain && not grep cuLink log
// RUN: with OMP_SPIRV_MOCK_VERSION=13010 ./plain && grep cuLink log

// Only code from --aot that the card can run spares the translator.
// RUN: with LIBOMPTARGET_SPIRV_TRANSLATOR=/absent ./ahead && grep '.target sm_80' ptx
// RUN: ! with LIBOMPTARGET_SPIRV_TRANSLATOR=/absent ./too-new
// RUN: FileCheck %s --check-prefix=TRANSLATOR < out
// TRANSLATOR:      cannot build kernel {{.*}} for Mock GPU: spirv-to-ptx failed
// TRANSLATOR-NEXT: NVIDIA cards need the program llvm-spirv, which is not at '/absent'

// RUN: ! with OMP_SPIRV_MOCK_WITHOUT=compiler ./ahead
// RUN: FileCheck %s --check-prefix=REFUSED < out
// REFUSED:      cuLinkAddData failed on Mock GPU with CUDA_ERROR_INVALID_PTX
// REFUSED-NEXT: the mock compiler refuses this PTX
// REFUSED-NEXT: Its code for sm_80 was refused first: cuLinkAddData failed

// RUN: ! with OMP_SPIRV_MOCK_GPUS=0 ./plain
// RUN: grep 'no usable device: CUDA: it finds no card. Check nvidia-smi' out

// A fault that the copy after the kernel reports still names the kernel.
// RUN: ! with OMP_SPIRV_MOCK_FAIL=cuMemcpyAsync OMP_SPIRV_MOCK_FAIL_SINCE=cuLaunchKernel \
// RUN:   OMP_SPIRV_MOCK_FAIL_WITH=700 ./plain
// RUN: grep 'after the launch of kernel .*ILLEGAL_ADDRESS.*every pointer' out

// A large transfer is left for the driver to stage only if the process has a single core.
// RUN: with ./plain && { test $(nproc) = 1 || not grep pageable log; }
// RUN: with taskset -c $(taskset -cp $$ | grep -oE '[0-9]+$') ./plain
// RUN: grep pageable log | count 2

// Once warm, a region is the four calls that a CUDA program would make.
// RUN: grep -v cuCtx log | FileCheck %s
// CHECK:      launch 1 x 1 with {{[0-9]+}} 77{{$}}
// CHECK-NEXT: cuMemcpyAsync
// CHECK-NEXT: cuStreamSynchronize
// CHECK-NEXT: cuMemcpyAsync
// CHECK-NEXT: cuLaunchKernel
// CHECK-NEXT: launch 1 x 1 with {{[0-9]+}} 78{{$}}
// CHECK-NEXT: cuMemcpyAsync
// CHECK-NEXT: cuStreamSynchronize
#include <math.h>

static char large[32 << 20];

int main(void) {
  double value = 2;
  for (long term = 77; term < 79; term++) {
#pragma omp target map(value)
    value = sqrt(value) + exp((double)term);
  }
#pragma omp target data map(large)
  {
  }
}
