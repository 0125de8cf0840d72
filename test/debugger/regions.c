// gdb stops in a kernel, steps, and reads and changes the device's variables.
// RUN: %offload-cc -g -O0 %s -o %t 2>&1 | count 0
// RUN: %gdb-on-pocl %t | FileCheck %s
// RUN: %gdb-on-intel-cpu %t | FileCheck %s
//
// Only a debugger, or the setting, brings that form of a kernel in, and only -O0 makes it.
// DEFINE: %{profile} = %build/test/run-on pocl cpu env LIBOMPTARGET_PLUGIN_PROFILE=T
// RUN: %{profile} %t 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %{profile} LIBOMPTARGET_SPIRV_DEBUG=on %t 2>&1 | grep 'for a debugger' | count 2
// RUN: %offload-cc -g -O1 %s -o %t.optimised
// RUN: %{profile} LIBOMPTARGET_SPIRV_DEBUG=on %t.optimised 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN-NOT: for a debugger
// PLAIN: plain loop
// PLAIN-NOT: for a debugger
//
// The link goes on without it if it fails.
// RUN: env LIBOMPTARGET_SPIRV_LLD=%t.absent %offload-cc -g -O0 %s -o %t.without 2>&1 \
// RUN:   | grep 'warning: a debugger will not stop.*ld.lld'
// RUN: %{profile} LIBOMPTARGET_SPIRV_DEBUG=on %t.without 2>&1 | FileCheck %s --check-prefix=PLAIN
#include <omp.h>
#include <stdio.h>

struct Scale {
  int unused;
  double factor;
};

int bias = 3;
#pragma omp declare target(bias)

static float twice(float value) {
  float doubled = value * 2;
  return doubled + bias;
}

int main(void) {
  float numbers[100];
  for (int i = 0; i < 100; i++)
    numbers[i] = i;
  float *data = numbers;
  float sum = 0;
  struct Scale scale = {1, 2.5};
  bias = 1000;
#pragma omp target teams distribute parallel for map(data[0 : 100]) reduction(+ : sum)
  for (int i = 0; i < 100; i++) {
    float old = data[i];
    float scaled = twice(old) * scale.factor; // first stop
    data[i] = scaled;
    sum += scaled;
  }

  int totals[4];
#pragma omp target parallel num_threads(4) map(totals)
  {
    int mine = 10 * omp_get_thread_num();
#pragma omp barrier
    totals[mine / 10] = mine; // second stop
  }
  printf("results %g %g %d\n", numbers[57], numbers[58], totals[3]);
}

// GDB: python lines = open(gdb.lookup_global_symbol("main").symtab.fullname()).readlines()
// GDB: python stops = [n + 1 for n, line in enumerate(lines) if line.endswith(" stop\n")]
// GDB: python gdb.execute(f"break {stops[0]} if i == 57")
// GDB: python gdb.execute(f"break {stops[1]}")
// GDB: run
// CHECK: the target region in main at line {{.*}} at {{.*}}regions.c
// CHECK-NEXT: float scaled = twice
// GDB: backtrace
// CHECK: #0 the target region in main
// CHECK: __tgt_target_kernel
// CHECK: in main () at
// GDB: print old
// CHECK: = 57
// GDB: print scale
// CHECK-NEXT: = {unused = 1, factor = 2.5}
// GDB: print data[56]@2
// CHECK-NEXT: = {287.5, 57}
// GDB: step
// CHECK-NEXT: twice (value=57)
// GDB: next
// CHECK: return doubled + bias
// GDB: print doubled
// CHECK-NEXT: = 114
// GDB: print bias
// CHECK-NEXT: = 3{{$}}
// GDB: finish
// CHECK: Value returned is {{.*}} = 117
// GDB: next
// CHECK-NEXT: data[i] = scaled
// GDB: set var scaled = -1
// GDB: continue
// GDB: continue
// GDB: continue
// GDB: print mine
// CHECK: totals[mine / 10] = mine
// CHECK: = 20{{$}}
// GDB: delete
// GDB: detach
// CHECK: results -1 297.5 30
