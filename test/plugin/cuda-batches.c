// A time loop's launches go through a graph, each once, in order and with its own arguments.
// REQUIRES: level-zero && O2
// RUN: %offload-cc %s -o %t -Xoffload-linker-spirv64 --aot=sm_80
// RUN: with() { rm -f %t.log; %run %mock-cuda OMP_SPIRV_MOCK_LOG=%t.log "$@" > %t.out 2>&1; }
// RUN: all() { sed -nE 's/^launch .* ([0-9]+)$/\1/p' %t.log | diff - <(seq 1000); }
// RUN: with %t 1000 0 && all && grep -q cuGraphLaunch %t.log
// RUN: grep -c cuGraphInstantiate %t.log | grep -x 1

// Short loops, and a host that has work of its own, hold nothing back.
// RUN: with %t 10 0 && all && not grep cuGraphLaunch %t.log
// RUN: with %t 1000 50000 && all && not grep cuGraphLaunch %t.log

// A driver that refuses gets the launches singly. A fault names the kernels.
// RUN: for call in Create AddKernelNode InstantiateWithFlags ExecKernelNodeSetParams; do \
// RUN:   with OMP_SPIRV_MOCK_FAIL=cuGraph$call %t 1000 0 && all || exit; done
// RUN: ! with OMP_SPIRV_MOCK_FAIL=cuGraphLaunch %t 1000 0
// RUN: grep 'after the launch of kernel .* or kernel .*cuGraphLaunch failed' %t.out
#include <omp.h>
#include <stdlib.h>

double busy = 2;

int main([[maybe_unused]] int argc, char **argv) {
  const long stepsBetweenWaits = strtol(argv[1], NULL, 10);
  const long hostWork = strtol(argv[2], NULL, 10);
  long last[1];
#pragma omp target data map(alloc : last)
  for (long step = 1; step <= 1000; step++) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the regions differ.
    if (step % 5 == 0) {
#pragma omp target
      last[0] = step;
    } else {
#pragma omp target
      last[0] += step;
    }
    for (long i = 0; i < hostWork; i++)
      busy = 1 + 1 / busy;
    if (step % stepsBetweenWaits == 0)
      (void)omp_get_wtime();
  }
}
