// A kernel that crashes on a CPU is named, and the signal then goes where it would have gone.
// RUN: %offload-cc -g %s -o %t
// RUN: %offload-cc -Xarch_host -fsanitize=address %s -o %t.asan
// RUN: for driver in pocl intel-cpu; do \
// RUN:   for mode in unmapped null fill queued before after recover host sent; do \
// RUN:     echo "mode $mode" && status=0; \
// RUN:     %build/test/run-on $driver cpu %t $mode 2>&1 || status=$?; \
// RUN:     echo "status $status"; \
// RUN:   done | FileCheck %s --implicit-check-not=omp-spirv: || exit 1; \
// RUN: done
//
// Intel's compiler makes a division harmless, as GPUs do.
// RUN: not --crash %build/test/run-on pocl cpu %t divide 2>&1 | FileCheck %s --check-prefix=DIVIDE
// RUN: not %build/test/run-on pocl cpu %t.asan null 2>&1 | FileCheck %s --check-prefix=ASAN
#include "check.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { count = 1 << 16 };
int *readOnly;
long steps = 10;

static void writeThrough(int *table) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    table[i] = i;
}
// CHECK:      mode unmapped
// CHECK-NEXT: omp-spirv: error: target region writeThrough:[[#@LINE-5]] at {{.*}}crashes.c:[[#@LINE-5]]:1: segmentation fault at address 0x
// CHECK-NEXT: omp-spirv: note: the kernel got pointers to memory that is not mapped: 'table' = 0x
// CHECK-NEXT: omp-spirv: note: to find the line
// CHECK:      status 139
// CHECK:      mode null
// CHECK-NEXT: omp-spirv: error: target region writeThrough
// CHECK-NEXT: omp-spirv: note: {{.*}} 'table' = 0x0;
// CHECK-NEXT: omp-spirv: note: to find the line
// CHECK:      status 139

// The driver calls the C library for this one.
static void fill(int *table) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    table[i] = 0;
}
// CHECK:      mode fill
// CHECK-NEXT: omp-spirv: error: target region fill:[[#@LINE-5]]
// CHECK-NEXT: omp-spirv: note: {{.*}} 'table' = 0x
// CHECK-NEXT: omp-spirv: note: to find the line
// CHECK:      status 139

static void crashWhileQueued(void) {
  int data[16] = {0};
#pragma omp target data map(data)
  for (long step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 16; i++)
      data[i + (step == 7 ? 1L << 44 : 0)] += 1;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 16; i++)
      data[i] += 2;
  }
}
// CHECK:      mode queued
// CHECK-NEXT: omp-spirv: error: target region crashWhileQueued:[[#@LINE-9]] {{.*}} segmentation fault
// CHECK-NEXT: omp-spirv: note: to find the line
// CHECK:      status 139

static void leave([[maybe_unused]] int number) { _exit(3); }

static void leaveIfToldAddress(int number, siginfo_t *info, [[maybe_unused]] void *context) {
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  const size_t index = (int *)info->si_addr - readOnly;
  _exit(number == SIGSEGV && index < count && sigismember(&blocked, SIGUSR1) ? 4 : 1);
}

static void allowWrites([[maybe_unused]] int number) {
  // NOLINTNEXTLINE(bugprone-signal-handler): it is a bare system call.
  mprotect(readOnly, count * sizeof *readOnly, PROT_READ | PROT_WRITE);
}

static void runHarmless(void) {
  static int data[count];
#pragma omp target data map(data)
  writeThrough(data);
  CHECK(data[5] == 5);
}

// CHECK:      mode before
// CHECK-NEXT: omp-spirv: error: target region writeThrough
// CHECK-COUNT-2: omp-spirv: note:
// CHECK-NEXT: status 3
static void handleFromBefore(void) {
  signal(SIGSEGV, leave);
  runHarmless();
  struct sigaction present;
  CHECK(sigaction(SIGSEGV, NULL, &present) == 0);
  CHECK(present.sa_handler == leave && (present.sa_flags & SA_SIGINFO) == 0);
  writeThrough(readOnly);
}

// CHECK:      mode after
// CHECK-NEXT: omp-spirv: error: target region writeThrough
// CHECK-COUNT-2: omp-spirv: note:
// CHECK-NEXT: status 4
static void handleFromAfter(void) {
  runHarmless();
  struct sigaction wanted = {.sa_sigaction = leaveIfToldAddress, .sa_flags = SA_SIGINFO};
  sigaddset(&wanted.sa_mask, SIGUSR1);
  struct sigaction earlier;
  CHECK(sigaction(SIGSEGV, &wanted, &earlier) == 0 && earlier.sa_handler == SIG_DFL);
  writeThrough(readOnly);
}

// CHECK:      mode recover
// CHECK-NEXT: omp-spirv: error: target region writeThrough
// CHECK-COUNT-2: omp-spirv: note:
// CHECK-NEXT: status 0
static void recover(void) {
  signal(SIGSEGV, allowWrites);
  writeThrough(readOnly);
  CHECK(readOnly[count - 1] == count - 1);
}

// The host crashes, in the C library, while a kernel runs.
// CHECK:      mode host
// CHECK:      status 139
static void crashOnHost(void) {
  static volatile int hasStarted;
  volatile int *flag = &hasStarted;
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
#pragma omp target is_device_ptr(flag)
    for (;;)
      *flag = 1;
#pragma omp section
    {
      while (!hasStarted)
        usleep(1000);
      memset(readOnly, 1, steps * 1000);
    }
  }
}

// CHECK:      mode sent
// CHECK:      status 139
static void sendSignal(void) {
  runHarmless();
  (void)raise(SIGSEGV);
}

static void divide(int divisor) {
  int quotient = 7;
  // DIVIDE: error: target region divide:[[#@LINE+1]] {{.*}} integer division by zero
#pragma omp target map(quotient)
  quotient /= divisor;
}

// ASAN: error: target region writeThrough
// ASAN: ERROR: AddressSanitizer: SEGV
int main(int argc, char **argv) {
  CHECK(argc == 2);
  readOnly = mmap(NULL, count * sizeof *readOnly, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const char *mode = argv[1];
  if (strcmp(mode, "unmapped") == 0)
    writeThrough(readOnly);
  if (strcmp(mode, "null") == 0)
    writeThrough(NULL);
  if (strcmp(mode, "fill") == 0)
    fill(readOnly);
  if (strcmp(mode, "queued") == 0)
    crashWhileQueued();
  if (strcmp(mode, "before") == 0)
    handleFromBefore();
  if (strcmp(mode, "after") == 0)
    handleFromAfter();
  if (strcmp(mode, "recover") == 0)
    recover();
  if (strcmp(mode, "host") == 0)
    crashOnHost();
  if (strcmp(mode, "sent") == 0)
    sendSignal();
  if (strcmp(mode, "divide") == 0)
    divide(argc - 2);
}
