// An image of each format runs as it was stored, in both shapes.
// RUN: %stock-clang %s -I%source/include -I%source/test/Inputs -o %t \
// RUN:   -L%build/lib/omp-spirv -Wl,-rpath,%build/lib/omp-spirv -l:libomptarget.rtl.spirv.so
// RUN: %run %t < %S/Inputs/format-1.image | FileCheck %s
// RUN: %run env LIBOMPTARGET_SPIRV_SHAPE=gpu %t < %S/Inputs/format-1.image | FileCheck %s
// CHECK: middle 1260 on device 7
// RUN: %run %t < %S/Inputs/format-2.image
// RUN: %run env LIBOMPTARGET_SPIRV_SHAPE=gpu %t < %S/Inputs/format-2.image
#include "check.h"
#include "omp-spirv/rtl.h"

enum { Rows = 300, VersionOffset = 8 };

static tgt_rtl_image *image;
static tgt_rtl_queue *queue;
static void *cells;

static void run(const char *name, tgt_rtl_launch launch, long *values, size_t count) {
  tgt_rtl_kernel *kernel = NULL;
  launch.device_number = 7;
  launch.device_count = 8;
  CHECK(__tgt_rtl_get_function(image, name, &kernel) == 0);
  CHECK(__tgt_rtl_data_submit(queue, cells, values, count * sizeof *values) == 0);
  CHECK(__tgt_rtl_launch_kernel(queue, kernel, &launch) == 0);
  CHECK(__tgt_rtl_data_retrieve(queue, values, cells, count * sizeof *values) == 0);
  CHECK(__tgt_rtl_synchronize(queue) == 0);
}

static void checkFormat1(void) {
  long sum = 1;
  const uint64_t argument = (uint64_t)cells;
  const tgt_rtl_launch launch = {
      .arguments = &argument, .argument_count = 1, .teams = {3}, .threads = {4}, .trip_count = 11};
  run("__omp_offloading_fe00_51027f_run_l16", launch, &sum, 1);
  CHECK(sum == 1 + 5 * 1024);
}

static void checkFormat2(void) {
  long sums[Rows] = {0};
  const uint64_t arguments[] = {Rows, (uint64_t)cells};
  const tgt_rtl_launch launch = {.arguments = arguments, .argument_count = 2, .trip_count = Rows};
  run("__omp_offloading_fe00_5101a5_sumRows_l6", launch, sums, Rows);
  run("__omp_offloading_fe00_5101a5_addRoots_l17", launch, sums, Rows);
  long sum = 0;
  for (int row = 0; row < Rows; row++) {
    sum += row ^ 1;
    CHECK(sums[row] == sum + row);
  }
}

int main(void) {
  static _Alignas(8) char bytes[1 << 18];
  const size_t size = fread(bytes, 1, sizeof bytes, stdin);
  int32_t devices = 0;
  CHECK(__tgt_rtl_init_plugin(&devices) == 0 && devices > 0);
  CHECK(__tgt_rtl_load_binary(0, bytes, size, 7, 8, &image) == 0);
  CHECK(__tgt_rtl_acquire_queue(0, &queue) == 0);
  CHECK(__tgt_rtl_data_alloc(0, Rows * sizeof(long), TGT_RTL_MEMORY_DEVICE, &cells) == 0);

  if (bytes[VersionOffset] == 1)
    checkFormat1();
  else
    checkFormat2();

  __tgt_rtl_release_queue(queue);
  CHECK(__tgt_rtl_data_delete(0, cells, TGT_RTL_MEMORY_DEVICE) == 0);
  CHECK(__tgt_rtl_unload_binary(image) == 0);
}
