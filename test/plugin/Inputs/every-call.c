// Leads the plugin to every driver call that it has, and checks each result. Ends with status 2 if
// a routine reports a failure. With an argument, kernels are not expected to have any effect.
#include "check.h"
#include "omp-spirv/rtl.h"

#include <omp.h>
#include <string.h>

void *llvm_omp_target_lock_mem(void *host, size_t size, int device);
void llvm_omp_target_unlock_mem(void *host, int device);
void *llvm_omp_target_alloc_host(size_t size, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);
void llvm_omp_target_free_host(void *block, int device);
void llvm_omp_target_free_shared(void *block, int device);

enum { SMALL = 1000, MEDIUM = 100 << 10, LARGE = 16 << 20, UNPOOLED = 40 << 20 };

static void *orLeave(void *result) {
  if (result == NULL)
    exit(2);
  return result;
}

static void allocateEachKind(void) {
  omp_target_free(orLeave(omp_target_alloc(UNPOOLED, 0)), 0);
  llvm_omp_target_free_host(orLeave(llvm_omp_target_alloc_host(UNPOOLED, 0)), 0);
  llvm_omp_target_free_shared(orLeave(llvm_omp_target_alloc_shared(UNPOOLED, 0)), 0);
}

static void copyThereAndBack(char *data, int size) {
  memset(data, 7, size);
#pragma omp target enter data map(to : data[0 : size])
  memset(data, 0, size);
#pragma omp target exit data map(from : data[0 : size])
  CHECK(data[0] == 7 && memcmp(data, data + 1, size - 1) == 0);
}

static int sumBelow(int limit) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < limit; i++)
    sum += omp_is_initial_device() ? 0 : i;
  return sum;
}

static void succeedOrLeave(int32_t status) {
  if (status == 0)
    return;
  fprintf(stderr, "%s\n", __tgt_rtl_last_error());
  exit(2);
}

/// No OpenMP construct does this yet.
static void useEvents(void) {
  tgt_rtl_queue *queue = NULL;
  tgt_rtl_event *event = NULL;
  succeedOrLeave(__tgt_rtl_acquire_queue(0, &queue));
  succeedOrLeave(__tgt_rtl_record_event(queue, &event));
  succeedOrLeave(__tgt_rtl_follow_event(queue, event));
  int32_t done = 0;
  succeedOrLeave(__tgt_rtl_poll_event(event, &done));
  succeedOrLeave(__tgt_rtl_wait_for_event(event));
  succeedOrLeave(__tgt_rtl_synchronize(queue));
  __tgt_rtl_release_event(event);
  __tgt_rtl_release_queue(queue);
}

int main(int argc, [[maybe_unused]] char **argv) {
  CHECK(sumBelow(100) == (argc > 1 ? 0 : 4950));
  allocateEachKind();
  useEvents();
  static char data[LARGE];
  copyThereAndBack(data, SMALL);
  copyThereAndBack(data, MEDIUM);
  copyThereAndBack(data, LARGE);
  orLeave(llvm_omp_target_lock_mem(data, MEDIUM, 0));
  copyThereAndBack(data, MEDIUM);
  llvm_omp_target_unlock_mem(data, 0);

  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
#pragma omp interop destroy(object)
  CHECK(sumBelow(1000) == (argc > 1 ? 0 : 499500));
  puts("all right");
}
