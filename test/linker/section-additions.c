// The clang plugin takes a section out of a reduction only if the loop does nothing but add to it.
// RUN: %offload-cc -w --offload-device-only -S -emit-llvm %s -o - | \
// RUN:   FileCheck %s --implicit-check-not='call {{.*}}add_to_section'

// CHECK-LABEL: define {{.*}}_adds_
// CHECK-COUNT-2: call {{.*}}add_to_section
void adds(int *bins, int n) {
#pragma omp target parallel for reduction(+ : bins[0 : n])
  for (int i = 0; i < n; i++) {
    bins[i / 2]--;
    bins[0] = bins[0] + i;
  }
}

// CHECK-LABEL: define {{.*}}_keepsCopies_
void keepsCopies(int *bins, float *sums, int n) {
#pragma omp target parallel for reduction(+ : bins[0 : n])
  for (int i = 0; i < n; i++)
    bins[0] += bins[1];
#pragma omp target parallel for reduction(+ : bins[0 : n])
  for (int i = 0; i < n; i++)
    sums[i] = (float)bins[0]++;
#pragma omp target parallel for reduction(+ : bins[0 : n])
  for (int i = 0; i < n; i++)
    bins[0] -= 0.5; // NOLINT(bugprone-narrowing-conversions): each result is rounded.
#pragma omp target parallel for reduction(+ : bins[0 : n])
  for (int i = 0; i < n; i++)
    bins[0] = bins[1] + 1;
  // Sums of a fixed number of floats give the same bits each time.
#pragma omp target parallel for reduction(+ : sums[0 : 50])
  for (int i = 0; i < n; i++)
    sums[i % 50] += 1;
}
