// Each strategy that reshapes teams, and then the loops that are nearly the same and must not get
// it.
// RUN: %offload-cc -Wno-pass-failed -shared -fPIC %s -o %t -Xoffload-linker-spirv64 --report \
// RUN:   -Xoffload-linker-spirv64 --jobs=1 2> %t.report
// RUN: grep -A1 'on a GPU:' %t.report | grep -v '^--' | paste - - | sort -n -k9 | FileCheck %s
// RUN: grep -B1 'spread over all cores' %t.report | FileCheck %s --check-prefix=CORES
// RUN: grep -B1 'all cores share each loop' %t.report | FileCheck %s --check-prefix=CREW
#include <omp.h>

#define ROWS for (int row = 0; row < n; row++)
#define ALONG_ROW for (int i = 0; i < n; i++)

void workItems(int *a, int n) {
  // CHECK: line [[@LINE+1]], {{.*}} each team is one GPU thread, beside its neighbours{{$}}
#pragma omp target teams distribute
  ROWS a[row] = 1;
  // CHECK: line [[@LINE+1]], {{.*}} because the loop calls omp_get_team_num
#pragma omp target teams distribute
  ROWS a[row] = omp_get_team_num();
  // CHECK: line [[@LINE+1]], {{.*}} because each team has effects or state outside the loop
#pragma omp target teams
  {
#pragma omp atomic
    a[n]++;
#pragma omp distribute
    ROWS a[row] = 1;
  }
  // CHECK: line [[@LINE+1]], {{.*}} teams: one thread a team{{$}}
#pragma omp target teams distribute dist_schedule(static, 2)
  ROWS a[row] = row % 2 == 0 ? 0 : a[row - 1];
}

void lanes(int *a, int n) {
  // CHECK: line [[@LINE+1]], {{.*}} as many GPU threads as suit its loops{{$}}
#pragma omp target teams distribute
  ROWS {
#pragma omp parallel for
    ALONG_ROW a[row * n + i] = 1;
  }
  // CHECK: line [[@LINE+1]], {{.*}} because a parallel region depends on its threads
#pragma omp target teams distribute
  ROWS {
#pragma omp parallel for
    ALONG_ROW a[row * n + i] = omp_get_num_threads();
  }
  // CHECK: line [[@LINE+1]], {{.*}} because it has recursion or an array of variable length
#pragma omp target teams distribute
  ROWS {
    int copy[n];
#pragma omp parallel for
    ALONG_ROW copy[i] = a[row * n + i];
    a[row * n] = copy[row];
  }
}

void simdLoops(int *a, int n) {
  // CHECK: line [[@LINE+1]], {{.*}} which share its `simd` loops{{$}}
#pragma omp target teams distribute parallel for
  ROWS {
#pragma omp simd
    ALONG_ROW a[row * n + i] += i;
  }
  // Down a column, neighbouring threads read neighbouring words as it is.
  // CHECK: line [[@LINE+1]], {{.*}} all threads repeat
#pragma omp target teams distribute parallel for
  ROWS {
#pragma omp simd
    ALONG_ROW a[i * n + row] += i;
  }
  // CHECK: line [[@LINE+1]], {{.*}} all threads repeat
#pragma omp target teams distribute parallel for
  ROWS {
#pragma omp simd safelen(4)
    ALONG_ROW a[row * 2 * n + i + 4] += a[row * 2 * n + i];
  }
  // One lane alone would have the last value.
  // CHECK: line [[@LINE+1]], {{.*}} all threads repeat
#pragma omp target teams distribute parallel for
  ROWS {
    int last = 0;
#pragma omp simd lastprivate(last)
    ALONG_ROW last = a[row * n + i]++;
    a[row * n] = last;
  }
}

void spread(int *a, int n) {
  // CORES-NOT: line
  // CORES: line [[@LINE+3]],
  // CORES-NOT: line
  // CHECK: line [[@LINE+1]], {{.*}} spread over the whole GPU{{$}}
#pragma omp target parallel for
  ROWS a[row] = 1;
  // CREW-NOT: line
  // CREW: line [[@LINE+2]],
  // CHECK: line [[@LINE+1]], {{.*}} because code outside the parallel loop uses shared memory
#pragma omp target
  {
#pragma omp parallel for
    ROWS a[row] = 1;
    a[0] = a[n - 1];
  }
  // CREW: line [[@LINE+3]],
  // CREW-NOT: line
  // CHECK: line [[@LINE+1]], {{.*}} because the loop's threads share a variable
#pragma omp target
  {
    int slots[99];
#pragma omp parallel for
    ROWS {
      slots[a[row]] = row;
      a[row] = slots[a[n + row]];
    }
  }
  // The second region is no loop, so the number of threads matters.
#pragma omp target
  {
#pragma omp parallel for
    ROWS a[row] = 1;
#pragma omp parallel
    a[omp_get_thread_num()] = 2;
  }
}
