// An image of format 1 runs as it was stored, in both shapes.
// RUN: %stock-clang %s -I%source/include -I%source/test/Inputs -o %t \
// RUN:   -L%build/lib/omp-spirv -Wl,-rpath,%build/lib/omp-spirv -l:libomptarget.rtl.spirv.so
// RUN: %run %t < %S/Inputs/format-1.image | FileCheck %s
// RUN: %run env LIBOMPTARGET_SPIRV_SHAPE=gpu %t < %S/Inputs/format-1.image | FileCheck %s
// CHECK: middle 1260 on device 7
#include "check.h"
#include "omp-spirv/rtl.h"

int main(void) {
  static _Alignas(8) char bytes[1 << 18];
  const size_t size = fread(bytes, 1, sizeof bytes, stdin);
  int32_t devices = 0;
  tgt_rtl_image *image = NULL;
  tgt_rtl_kernel *kernel = NULL;
  tgt_rtl_queue *queue = NULL;
  void *cell = NULL;
  CHECK(__tgt_rtl_init_plugin(&devices) == 0 && devices > 0);
  CHECK(__tgt_rtl_load_binary(0, bytes, size, 7, 8, &image) == 0);
  CHECK(__tgt_rtl_get_function(image, "__omp_offloading_fe00_51027f_run_l16", &kernel) == 0);
  CHECK(__tgt_rtl_acquire_queue(0, &queue) == 0);
  CHECK(__tgt_rtl_data_alloc(0, sizeof(long), TGT_RTL_MEMORY_DEVICE, &cell) == 0);

  long sum = 1;
  const uint64_t argument = (uint64_t)cell;
  tgt_rtl_launch launch = {.arguments = &argument,
                           .argument_count = 1,
                           .teams = {3},
                           .threads = {4},
                           .trip_count = 11,
                           .device_number = 7,
                           .device_count = 8};
  CHECK(__tgt_rtl_data_submit(queue, cell, &sum, sizeof sum) == 0);
  CHECK(__tgt_rtl_launch_kernel(queue, kernel, &launch) == 0);
  CHECK(__tgt_rtl_data_retrieve(queue, &sum, cell, sizeof sum) == 0);
  CHECK(__tgt_rtl_synchronize(queue) == 0);
  CHECK(sum == 1 + 5 * 1024);

  __tgt_rtl_release_queue(queue);
  CHECK(__tgt_rtl_data_delete(0, cell, TGT_RTL_MEMORY_DEVICE) == 0);
  CHECK(__tgt_rtl_unload_binary(image) == 0);
}
