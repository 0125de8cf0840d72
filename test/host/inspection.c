// LIBOMPTARGET_INFO, the trace and the table, on one small program.
// RUN: %offload-cc -g %s -o %t
// RUN: %run env LIBOMPTARGET_INFO=-1 %t 2>&1 | FileCheck %s --check-prefix=INFO
// RUN: %run env LIBOMPTARGET_INFO=16 %t 2>&1 | grep omp-spirv | grep -v queued | count 2
// RUN: %run env LIBOMPTARGET_PLUGIN_PROFILE=T %t 2>&1 | FileCheck %s --check-prefix=TABLE
// RUN: rm -f %t.*.json && %run env LIBOMPTARGET_PROFILE=%t.%%p.json %t
// RUN: python3 %S/Inputs/check_trace.py %t.*.json
// RUN: not --crash %run env LIBOMPTARGET_PROFILE=%t.absent/trace %t 2>&1 | grep 'cannot write the trace'
#include "check.h"

#include <omp.h>

#line 100 "a \"quoted\" name.c"
int main(void) {
  int values[1000] = {0}, *unmapped = values - 1000;
#pragma omp target data map(tofrom : values[0 : 1000])
  for (int round = 0; round < 2; round++) {
#pragma omp target teams distribute parallel for num_teams(2) map(unmapped[0 : 0])
    for (int i = 0; i < 1000; i++)
      values[i] += i + omp_is_initial_device() + (unmapped == NULL);
  }
  CHECK(values[999] == 1998);
}

// INFO: device 0: target enter data at {{.*}} name.c:102:1
// INFO: tofrom 'values[0:1000]' (4000 bytes at [[HOST:0x[0-9a-f]+]])
// INFO: mapping 'values[0:1000]' (4000 bytes at [[HOST]]) to [[DEVICE:0x[0-9a-f]+]]
// INFO: copying 'values[0:1000]' {{.*}} to [[DEVICE]]
// INFO: the table has 1 mappings
// INFO: target region main:{{[0-9]+}} at {{.*}} name.c:104:1
// INFO: 'unmapped[0:0]' {{.*}} has no copy on the device
// INFO: 'values' {{.*}} is already mapped; its count rises to 2
// INFO: launching kernel main:{{[0-9]+}} with {{[12]}} teams
// INFO: target exit data
// INFO: copying 'values[0:1000]' {{.*}} back from [[DEVICE]]
// INFO: unmapping 'values[0:1000]'

// TABLE: device calls total ms mean us min us max us MB teams threads {{.*}}name plan
// TABLE-DAG: 0 2 {{.*}} main:{{[0-9]+}}
// TABLE-DAG: 0 1 {{.*}} 0.004 {{[- ]+}} copy to device
// TABLE-DAG: 0 1 {{.*}} 0.004 {{[- ]+}} copy to host
