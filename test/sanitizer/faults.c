// Each fault stops the program with its line, its iteration, the memory and the remedy.
// RUN: %offload-cc -g -fsanitize=address %s -o %t
// RUN: for fault in PAST BEFORE ALLOCATION PRIVATE TEAM VARIABLE GLOBAL HOST MEMBER UNMAPPED FREED \
// RUN:     UNWRITTEN PARTLY HEAP DANGLING NULL HISTOGRAM COPY; do \
// RUN:   not --crash %run %t $fault 2>&1 | FileCheck %s --check-prefixes=CHECK,$fault || exit 1; \
// RUN: done
// RUN: %run env LIBOMPTARGET_SPIRV_CHECKS=addresses ASAN_OPTIONS=detect_leaks=0 %t UNWRITTEN | grep survived
// PoCL takes seconds to build each of these, and Level Zero runs the GPU shape.
// UNSUPPORTED: pocl, intel-cpu && shape-gpu
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int n = 100, one = 1;

static void past(int *a) {
  // PAST:      error: a kernel writes outside a mapping, at {{.*}}faults.c:[[@LINE+8]]:
  // PAST-NEXT: access: 4 bytes through 'a'
  // PAST-NEXT: region: past:[[@LINE+4]] at {{.*}}faults.c:[[@LINE+4]]:1, on device 0
  // PAST-NEXT: by: iteration i = 99 (thread
  // PAST-NEXT: memory: element 140 of 100, 160 bytes past the end of 'a[0:n]' (400 bytes at {{.*}}), mapped at {{.*}}faults.c:[[@LINE+2]]:
  // PAST-NEXT: fix: check the index, or map a section that holds this element
#pragma omp target teams distribute parallel for map(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i == n - 1 ? i + 41 : i] = i;
}

static void before(int *a) {
  // BEFORE: error: a kernel reads outside a mapping, at {{.*}}faults.c:[[@LINE+7]]:
  // BEFORE: by: iteration row = 1, column = 0 (thread
  // BEFORE: memory: element -1 of 90, 4 bytes before the start of 'a[10:90]'
  int sum = 0;
#pragma omp target teams distribute parallel for collapse(2) map(a[10 : 90]) reduction(+ : sum)
  for (int row = 1; row < n / 10; row++)
    for (int column = 0; column < n / 10; column++)
      sum += a[10 * row + column - 1];
}

static void allocation(__attribute__((unused)) int *a) {
  // ALLOCATION: error: a kernel writes outside an allocation, at {{.*}}faults.c:[[@LINE+6]]:
  // ALLOCATION: by: iteration i = 100 (thread
  // ALLOCATION: memory: element 100 of 100, just past the end of an allocation (400 bytes {{.*}}faults.c:[[@LINE+1]]
  int *onDevice = omp_target_alloc(n * sizeof(int), omp_get_default_device());
#pragma omp target teams distribute parallel for is_device_ptr(onDevice)
  for (int i = 0; i <= n; i++)
    onDevice[i] = i;
}

__attribute__((noinline)) static void fill(int *cells, int count) {
  // PRIVATE:      error: a kernel writes outside a local variable, at {{.*}}faults.c:[[@LINE+5]]:
  // PRIVATE-NEXT: access: 4 bytes through 'cells', in fill
  // PRIVATE:      by: iteration i = 57 (thread
  // PRIVATE:      memory: element 8 of 8, just past the end of 'own' (32 bytes)
  for (int i = 0; i < count; i++)
    cells[i] = i;
}

static void private(int *a) {
#pragma omp target teams distribute parallel for map(a[0 : n])
  for (int i = 0; i < n; i++) {
    int own[8];
    fill(own, i == 57 ? 9 : 8);
    a[i] = own[i % 8];
  }
}

static void team(int *a) {
  // TEAM: error: a kernel writes outside a local variable, at {{.*}}faults.c:[[@LINE+8]]:
  // TEAM: by: thread 3 of team
  // TEAM: memory: element 4 of 4, just past the end of 'tile' (16 bytes)
#pragma omp target teams num_teams(2) map(a[0 : n])
  {
    int tile[4] = {0};
#pragma omp parallel num_threads(4)
    {
      tile[omp_get_thread_num() + one] = 1;
#pragma omp barrier
      a[omp_get_thread_num()] = tile[1];
    }
  }
}

static void variable(int *a) {
  // VARIABLE: memory: element 100 of 100, just past the end of {{.*}} (400 bytes)
#pragma omp target map(a[0 : n])
  {
    int row[n];
    for (int i = 0; i <= n; i++)
      row[i] = i;
    a[0] = row[a[1]];
  }
}

#pragma omp begin declare target
int weights[4], afterWeights[64];
#pragma omp end declare target

static void global(int *a) {
  // GLOBAL: error: a kernel reads outside a global variable, at {{.*}}faults.c:[[@LINE+3]]:
  // GLOBAL: memory: element 9 of 4, 20 bytes past the end of 'weights' (16 bytes)
#pragma omp target map(a[0 : n])
  a[0] = weights[8 + one] + afterWeights[one];
}

static void host(int *a) {
  // HOST: error: a kernel reads through a host pointer that is not mapped, at {{.*}}faults.c:[[@LINE+6]]:
  // HOST: memory: 'factors' is the host address 0x
  // HOST: fix: map what it points to, as in map(factors[0:n])
  int *factors = calloc(n, sizeof(int));
#pragma omp target teams distribute parallel for map(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] *= factors[i];
}

static void member(int *a) {
  // MEMBER: error: a kernel writes through a host pointer that is not mapped, at {{.*}}faults.c:[[@LINE+9]]:
  // MEMBER: memory: byte 8 of 'series' holds the host address 0x
  // MEMBER: fix: map what it points to, as in map(series.values[0:n])
  struct {
    long count;
    int *values;
  } series = {n, a};
#pragma omp target teams distribute parallel for map(series)
  for (int i = 0; i < n; i++)
    series.values[i] = i;
}

static void unmapped(int *a) {
  // UNMAPPED: error: a kernel writes through a host pointer whose mapping has ended
  // UNMAPPED: mapped at {{.*}}faults.c:[[@LINE+1]]:1, unmapped at {{.*}}faults.c:[[@LINE+2]]:1
#pragma omp target enter data map(to : a[0 : n])
#pragma omp target exit data map(from : a[0 : n])
#pragma omp target
  a[5] = 1;
}

static void freed(__attribute__((unused)) int *a) {
  // FREED: error: a kernel writes memory that has been freed, at {{.*}}faults.c:[[@LINE+6]]:
  // FREED: allocated at {{.*}}faults.c:[[@LINE+1]], freed at {{.*}}faults.c:[[@LINE+2]]
  int *old = omp_target_alloc(n * sizeof(int), omp_get_default_device());
  omp_target_free(old, omp_get_default_device());
  int *new = omp_target_alloc(n * sizeof(int), omp_get_default_device());
#pragma omp target is_device_ptr(old, new)
  old[5] = new[5] = 1;
}

static void unwritten(int *a) {
  // UNWRITTEN: error: a kernel reads a mapping that nothing has written, at {{.*}}faults.c:[[@LINE+5]]:
  // UNWRITTEN: of 'a[0:n]' (400 bytes
  // UNWRITTEN: fix: map it `to` or `tofrom`
#pragma omp target teams distribute parallel for map(from : a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] += i;
}

static void partly(int *a) {
  // PARTLY: error: a kernel reads a mapping that nothing has written, at {{.*}}faults.c:[[@LINE+7]]:
  // PARTLY: fix: only a part of it has been written
  int sum = 0;
#pragma omp target enter data map(alloc : a[0 : n])
#pragma omp target update to(a[0 : n / 2])
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
}

static void heap(__attribute__((unused)) int *a) {
  // HEAP: error: a kernel writes outside memory that a kernel allocated, at {{.*}}faults.c:[[@LINE+5]]:
#pragma omp target
  {
    char *text = malloc(n + 1);
    text[n] = 0;
    text[n + 1] = 0;
  }
}

static void dangling(int *a) {
  // DANGLING: error: a kernel reads memory that a kernel has freed, at {{.*}}faults.c:[[@LINE+6]]:
#pragma omp target map(a[0 : n])
  {
    int *cell = calloc(1, sizeof(int));
    a[0] = *cell;
    free(cell);
    a[1] = *cell;
  }
}

static void null(int *a) {
  // NULL: error: a kernel writes through a null pointer, at {{.*}}faults.c:[[@LINE+3]]:
  a = NULL;
#pragma omp target
  a[3] = 1;
}

static void histogram(int *a) {
  // HISTOGRAM: error: a kernel reads outside a mapping, at {{.*}}faults.c:
  // HISTOGRAM: memory: element 100 of 100
#pragma omp target teams distribute parallel for map(a[0 : n]) reduction(+ : a[0 : 100])
  for (int i = 0; i < 1000; i++)
    a[i % (n + 1)] += 1;
}

static void copy(int *a) {
  // COPY: error: a copy writes outside an allocation, at {{.*}}faults.c:[[@LINE+3]]
  // COPY: memory: it starts at byte 0 and runs past the end of an allocation (100 bytes
  int *onDevice = omp_target_alloc(n, omp_get_default_device());
  omp_target_memcpy(onDevice, a, n * sizeof(int), 0, 0, omp_get_default_device(),
                    omp_get_initial_device());
}

int main(int argc, char **argv) {
  void (*const faults[])(int *) = {past,   before, allocation, private,  team,      variable,
                                   global, host,   member,     unmapped, freed,     unwritten,
                                   partly, heap,   dangling,   null,     histogram, copy};
  const char *const names[] = {"PAST",     "BEFORE",    "ALLOCATION", "PRIVATE", "TEAM",
                               "VARIABLE", "GLOBAL",    "HOST",       "MEMBER",  "UNMAPPED",
                               "FREED",    "UNWRITTEN", "PARTLY",     "HEAP",    "DANGLING",
                               "NULL",     "HISTOGRAM", "COPY"};
  for (size_t index = 0; index < sizeof names / sizeof *names; index++)
    if (strcmp(names[index], argv[argc - 1]) == 0)
      faults[index](calloc(n, sizeof(int)));
  // CHECK-NOT: survived
  puts("survived");
}
