// What looks like a fault and is none gets neither an error nor a warning, nor a report of leaks.
// RUN: %offload-cc -fPIC -shared %S/Inputs/plain-library.c -o %t.so -Wl,-soname,$(basename %t.so)
// RUN: %offload-cxx -g -fsanitize=address %s %t.so -o %t -Wl,-rpath,'$ORIGIN'
// RUN: %run %t 2>&1 | FileCheck %s --implicit-check-not='{{warning|error|Sanitizer}}'
#include "check.h"

#include <cstring>
#include <omp.h>

extern "C" {
void setAll(int *a, int n, int value);
int *allocateOnDevice();
void *llvm_omp_target_alloc_shared(size_t, int);
void llvm_omp_target_free_shared(void *, int);
}

namespace {

constexpr int count = 96;

struct Padded {
  char tag;
  double value;
  double neverSet[6];
};

struct Bits {
  unsigned low : 3;
  unsigned high : 5;
};

void partlyWritten() {
  Padded scratch[2];
  Padded copies[2];
  Bits bits[count];
  int unused[count];
  int out[count];
  const bool usesIt = omp_get_num_devices() < 0;
#pragma omp target teams distribute parallel for map(alloc : scratch, unused)                      \
    map(from : copies, bits, out)
  for (int i = 0; i < count; i++) {
    if (i < 2) {
      scratch[i].value = i;
      copies[i] = scratch[i];
    }
    bits[i].high = 17;
    out[i] = usesIt ? unused[i] : i;
  }
  CHECK(copies[1].value == 1 && bits[5].high == 17 && out[95] == 95);
}

/// A pointer's base may lie far outside its section, and the last index may be guarded.
void sections() {
  static int a[100000];
  int *p = a;
#pragma omp target teams distribute parallel for map(p[90000 : count])
  for (int i = 90000; i <= 90000 + count; i++)
    if (i < 90000 + count)
      p[i] += i;
  CHECK(a[90095] == 90095);
}

[[gnu::noinline]] int sumThrough(int *const *holder, int length) {
  int sum = 0;
  for (int i = 0; i < length; i++)
    sum += (*holder)[i];
  return sum;
}

int depth(const int *outer, int left) {
  const int own[2] = {outer[1], outer[0] + outer[1]};
  return left == 0 ? own[1] : depth(own, left - 1) + own[0] * 0;
}

/// Pointers to a kernel's own memory that have been through memory themselves.
void ownMemory() {
  int wrong = 0;
#pragma omp target teams num_teams(2) reduction(+ : wrong)
  {
    int tile[4] = {1, 2, 3, 4};
    int *published[4];
#pragma omp parallel num_threads(4) reduction(+ : wrong)
    {
      const int thread = omp_get_thread_num();
      int own[2] = {thread, 10};
      int *const pointers[2] = {tile, own};
      published[thread] = own;
#pragma omp barrier
      const int next = (thread + 1) % omp_get_num_threads();
      wrong += sumThrough(&pointers[0], 4) != 10 || sumThrough(&pointers[1], 2) != thread + 10 ||
               sumThrough(&published[next], 2) != next + 10 || depth(tile, 3) != 13;
#pragma omp barrier
    }
  }
  CHECK(wrong == 0);
}

void heapAndLibrary() {
  char text[8];
  int copied[count];
  int last = 0;
#pragma omp target map(alloc : text) map(from : copied, last)
  {
    auto *cells = static_cast<int *>(realloc(malloc(sizeof(int)), 4 * sizeof(int)));
    cells[3] = 4;
    memset(copied, 0, sizeof copied);
    memcpy(copied, cells + 3, sizeof(int));
    free(cells);
    strncpy(text, "abcdefg", sizeof text);
    last = text[6] + copied[0] + copied[count - 1];
  }
  CHECK(last == 'g' + 4);
}

void otherCode() {
  int a[count];
  int sum = 0;
  int *fromHeap = allocateOnDevice();
  auto *shared = static_cast<int *>(llvm_omp_target_alloc_shared(4, omp_get_default_device()));
  *shared = 1000;
#pragma omp target data map(alloc : a)
  {
    setAll(a, count, 2);
#pragma omp target map(sum) is_device_ptr(fromHeap, shared)
    sum = a[0] + a[count - 1] + *fromHeap + *shared;
  }
  llvm_omp_target_free_shared(shared, omp_get_default_device());
  CHECK(sum == 1013);
}

} // namespace

int main() {
  partlyWritten();
  sections();
  ownMemory();
  heapAndLibrary();
  otherCode();
  // CHECK: all right
  puts("all right");
}
