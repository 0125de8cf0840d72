// A region that has `teams` for the host but not for the device would run once for each team.
// RUN: not %offload-cc -fopenmp-version=51 -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:

void refused(int *counts) {
  // CHECK: [[@LINE+1]]:{{.*}}error: {{.*}}only the host's version of this region has `teams`
#pragma omp target map(counts[0 : 64])
#pragma omp metadirective when(device = {kind(nohost)} : nothing) default(teams distribute)
  for (int i = 0; i < 64; i++)
    counts[i]++;
}

void accepted(int *counts) {
#pragma omp target map(counts[0 : 64])
#pragma omp metadirective when(device = {kind(nohost)} : teams distribute) default(parallel for)
  for (int i = 0; i < 64; i++)
    counts[i]++;
#pragma omp target map(counts[0 : 64])
  {
#pragma omp teams distribute
    for (int i = 0; i < 64; i++)
      counts[i]++;
  }
}
