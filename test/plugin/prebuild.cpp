// A cold start has some of the image's other kernels built ahead, and leaves nothing behind.
// REQUIRES: level-zero && O2
// RUN: rm -rf %t && mkdir -p %t/tmp && cd %t
// RUN: %offload-cxx %s -o program -Xoffload-linker-spirv64 --aot=sm_80
// RUN: with() { rm -f log; %run %mock-cuda LIBOMPTARGET_SPIRV_CACHE_DIR=cache TMPDIR=%t/tmp \
// RUN:   OMP_SPIRV_MOCK_LOG=log LIBOMPTARGET_SPIRV_BUILD_THREADS=2 "$@"; }
// RUN: eventually() { for try in $(seq 600); do eval "$1" && return; sleep 0.05; done; false; }

// The one kernel that runs earns four more. The program stays until they are there.
// RUN: eventually 'test $(ls cache/*.kernel | wc -l) = 5' | with ./program
// RUN: eventually 'test -z "$(ls tmp)"'
// RUN: ls cache/*.kernel | count 5

// A warm start opens the driver once.
// RUN: with ./program < /dev/null && grep cuInit log | count 1
#include "check.h"

#include <sys/wait.h>

#include <cstdio>
#include <utility>

template <int term>
void add(int &sum) {
#pragma omp target map(sum)
  sum += term;
}

template <int... terms>
void addOne(int chosen, std::integer_sequence<int, terms...> /*all*/) {
  int sum = 0;
  ((chosen == terms ? add<terms>(sum) : void()), ...);
}

int main(int argc, char ** /*argv*/) {
  addOne(argc, std::make_integer_sequence<int, 9>());
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
  (void)std::getchar();
}
