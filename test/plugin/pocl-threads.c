// PoCL's threads are pinned only where that keeps them on the process's own cores.
// REQUIRES: pocl && shape-cpu && O2
// RUN: %offload-cc %s -o %t
// RUN: cores() { %run "$@" %t | sed -n 's/^Cpus_allowed_list:\s*//p' | sort -u; }
// RUN: last=$(cores | grep -o '[0-9]*' | sort -n | tail -1)
// RUN: test "$(cores taskset -c $last)" = $last
// RUN: test $(cores env POCL_AFFINITY=0 | wc -l) = 1
// RUN: test $(nproc) != $(nproc --all) || cores | grep -x 0
#include <stdlib.h>

int main(void) {
#pragma omp target
  ;
  // NOLINTNEXTLINE(bugprone-command-processor): a shell lists the threads in fewest words.
  return system("cat /proc/$PPID/task/*/status");
}
