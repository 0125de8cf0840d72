// What happens without a device, with a bad setting, and with a call that we refuse.
// RUN: %offload-cc %s -o %t
// DEFINE: %{no-device} = %run env LIBOMPTARGET_SPIRV_DEVICE=no-such-device

// RUN: %{no-device} OMP_TARGET_OFFLOAD=default %t 2> %t.err | FileCheck %s --check-prefix=HOST
// RUN: count 1 < %t.err
// RUN: FileCheck %s --check-prefix=FALLBACK < %t.err
// HOST: 0 devices, on the host, 2
// FALLBACK: omp-spirv: no usable device, so target regions run on the host: {{.*}}no-such-device

// RUN: not --crash %{no-device} %t 2>&1 | FileCheck %s --check-prefix=MANDATORY
// MANDATORY: error: {{.*}}mandatory, but there is no usable device: {{.*}}no-such-device

// RUN: %run env OMP_TARGET_OFFLOAD=DISABLED %t 2>&1 | FileCheck %s --check-prefix=HOST \
// RUN:   --implicit-check-not=omp-spirv

// RUN: not --crash %run env OMP_TARGET_OFFLOAD=always %t 2>&1 | FileCheck %s --check-prefix=POLICY
// POLICY: unknown value 'always'; the known ones are default, mandatory, disabled

// RUN: not --crash %run env OMP_DEFAULT_DEVICE=9 %t 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: error: {{.*}}there is no device 9

// RUN: %run env OMP_DEFAULT_DEVICE=1 %t | FileCheck %s --check-prefix=NAMED-HOST
// NAMED-HOST: 1 devices, on the host, 2

// RUN: not --crash %run %t replay 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: __tgt_activate_record_replay is not supported

#include <omp.h>
#include <stdio.h>

void __tgt_activate_record_replay(void);

int main(int argc, [[maybe_unused]] char **argv) {
  if (argc > 1)
    __tgt_activate_record_replay();
  int onHost = 0, runs = 0;
  for (int round = 0; round < 2; round++) {
#pragma omp target map(onHost, runs)
    onHost = omp_is_initial_device(), runs++;
  }
  printf("%d devices, on the %s, %d\n", omp_get_num_devices(), onHost ? "host" : "device", runs);
}
