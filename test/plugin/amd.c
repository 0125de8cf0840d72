// The AMD back end, on a mock driver that here runs no kernel.
// REQUIRES: level-zero && O2
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %offload-cc %s -o plain -lm
// RUN: %offload-cc %s -o ahead -lm -Xoffload-linker-spirv64 --aot=gfx90a,gfx1100
// RUN: with() { rm -f log; %run %mock-amd LIBOMPTARGET_SPIRV_CACHE_DIR=cache \
// RUN:   OMP_SPIRV_MOCK_LOG=log "$@" > out 2>&1; }

// The first launch translates the kernel for the card, and later runs find it in the cache.
// RUN: with ./plain && ls -i cache/* > entries && with ./plain && ls -i cache/* | diff - entries
// RUN: ! with LIBOMPTARGET_SPIRV_OCML=/absent ./plain
// RUN: FileCheck %s --check-prefix=LIBRARY < out
// LIBRARY:      cannot build kernel {{.*}} for Mock GPU: spirv-to-amdgpu failed
// LIBRARY-NEXT: AMD cards need ROCm's ocml.bc, which is not at '/absent'

// Only code from --aot for this very card, in this very mode, spares the translator.
// RUN: alone() { with LIBOMPTARGET_SPIRV_LLD=/absent OMP_SPIRV_MOCK_DEVICE=$1 ./ahead; }
// RUN: alone gfx90a:sramecc+:xnack- && alone gfx1100
// RUN: for card in gfx942 gfx90a:sramecc+:xnack+; do ! alone $card && grep ld.lld out || exit; done

// RUN: ! with OMP_SPIRV_MOCK_WITHOUT=kernels ./ahead
// RUN: grep 'for gfx90a was refused first: hipModuleLoadData .*NoBinaryForGpu.* Update the' out
// RUN: ! with OMP_SPIRV_MOCK_GPUS=0 ./plain
// RUN: grep 'no usable device: ROCm: it finds no card. Check rocminfo' out
// RUN: ! with OMP_SPIRV_MOCK_DEVICE=gfx803 ./plain
// RUN: grep 'Mock GPU is a gfx803, and omp-spirv needs gfx900' out

// The second card gets its own work, though the thread's current card stays the first.
// RUN: with OMP_SPIRV_MOCK_GPUS=2 OMP_DEFAULT_DEVICE=1 ./ahead
// RUN: grep 'allocate on card 1' log && not grep 'allocate on card 0' log
// RUN: ! with OMP_SPIRV_MOCK_GPUS=2 OMP_DEFAULT_DEVICE=1 OMP_SPIRV_MOCK_FAIL=hipSetDevice ./ahead
// RUN: grep 'hipSetDevice failed on Mock GPU' out

// The program's host memory is of the kind in which atomics work, unless its kernels use none that
// could fail. The plugin's own is coherent.
// RUN: with ./ahead && grep -x 'non-coherent memory' log && grep -x 'coherent memory' log
// RUN: with OMP_SPIRV_MOCK_DEVICE=gfx90a:xnack+ ./plain && not grep non-coherent log

// Once warm, a region is the four calls that a HIP program would make, and it has fewer than 2^32
// work-items whatever it asks for.
// RUN: grep -v hipGetDevice log | FileCheck %s
// CHECK:      launch {{.*}} 77{{ |$}}
// CHECK-NEXT: hipMemcpyAsync
// CHECK-NEXT: hipStreamSynchronize
// CHECK-NEXT: hipMemcpyAsync
// CHECK-NEXT: hipModuleLaunchKernel
// CHECK-NEXT: launch 16777215 x 256 with {{.*}} 78{{ |$}}
// CHECK-NEXT: hipMemcpyAsync
// CHECK-NEXT: hipStreamSynchronize
#include <math.h>
#include <omp.h>

void *llvm_omp_target_alloc_host(size_t size, int device);
void llvm_omp_target_free_host(void *block, int device);

int main(void) {
  double value = 2;
  for (long term = 77; term < 79; term++) {
#pragma omp target teams num_teams(1 << 30) map(value)
#pragma omp parallel
    if (omp_get_team_num() + omp_get_thread_num() == 0)
      value += exp((double)term);
  }
  const int device = omp_get_default_device();
  llvm_omp_target_free_host(llvm_omp_target_alloc_host(64, device), device);
}
