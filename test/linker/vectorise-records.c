// Three vectors hold 16 pixels, and no vector is longer than SPIR-V allows.
// RUN: %offload-cc -O2 --offload-device-only -emit-llvm -c %s -o %t.bc
// RUN: %spirv-link %t.bc -o %t --print-ir-after=vectorise | FileCheck %s --implicit-check-not='<48 x'
// CHECK-COUNT-3: load <16 x i8>

void toGrey(unsigned char *grey, const unsigned char *pixels, long n) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++)
    grey[i] = (pixels[3 * i] + pixels[(3 * i) + 1] + pixels[(3 * i) + 2]) / 3;
}
