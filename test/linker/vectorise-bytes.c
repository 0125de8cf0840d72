// A register holds 64 bytes, and a vector of SPIR-V only 16 elements. The first loop must not get
// longer ones, since then the second would lose its vectors too.
// RUN: %offload-cc -O2 --offload-device-only -emit-llvm -c %s -o %t.bc
// RUN: %spirv-link %t.bc -o %t --report 2>&1 | FileCheck %s
// CHECK: a loop runs 16 iterations at a time

void brighten(unsigned char *pixels, int n) {
#pragma omp target teams num_teams(1)
  {
#pragma omp parallel for
    for (int i = 0; i < 4 * n; i += 4) {
      const float level = ((float)pixels[i] + (float)pixels[i + 1] + (float)pixels[i + 2]) / 765;
      pixels[i + 3] = (unsigned char)(255 * level * level);
    }
#pragma omp parallel for
    for (int i = 0; i < 4 * n; i++)
      pixels[i] |= 1;
  }
}
