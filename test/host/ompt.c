// A tool sees devices, images, regions, data operations and launches, in both forms of callback.
// RUN: %offload-cc %s -o %t
// RUN: %run env EMI=1 %t | FileCheck %s --check-prefixes=CHECK,EMI --match-full-lines
// RUN: %run %t | FileCheck %s --match-full-lines
#include "check.h"

#include <omp-tools.h>
#include <omp.h>

// NOLINTBEGIN(misc-unused-parameters): OMPT sets the signatures
static const char *const operations[] = {"", "alloc", "to", "from", "delete"};
static ompt_id_t currentRegion;

static void deviceInitialize(int device, const char *type, ompt_device_t *handle,
                             ompt_function_lookup_t lookup, const char *documentation) {
  CHECK(type && *type);
  printf("initialize device %d\n", device);
}

static void deviceFinalize(int device) { printf("finalize device %d\n", device); }

static void deviceLoad(int device, const char *file, int64_t offset, void *address, size_t bytes,
                       void *onHost, void *onDevice, uint64_t id) {
  printf("load %.8s\n", (char *)onHost);
}

static void deviceUnload(int device, uint64_t id) { puts("unload"); }

static void region(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                   ompt_data_t *task, ompt_id_t id, const void *caller) {
  CHECK(id != 0 && caller != NULL && task != NULL);
  CHECK((id == currentRegion) == (endpoint == ompt_scope_end));
  currentRegion = id;
  printf("%s %d on %d\n", endpoint == ompt_scope_begin ? "begin" : "end", kind, device);
}

static void dataOperation(ompt_id_t id, ompt_id_t operationId, ompt_target_data_op_t kind,
                          void *from, int fromDevice, void *to, int toDevice, size_t bytes,
                          const void *caller) {
  CHECK(id == currentRegion && from != NULL && (to != NULL || kind == ompt_target_data_delete));
  printf("%s %zu bytes, %d to %d\n", operations[kind], bytes, fromDevice, toDevice);
}

static void submit(ompt_id_t id, ompt_id_t operationId, unsigned teams) {
  CHECK(id == currentRegion);
  printf("submit %u teams\n", teams);
}

static void regionEmi(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                      ompt_data_t *task, ompt_data_t *targetTask, ompt_data_t *data,
                      const void *caller) {
  if (endpoint == ompt_scope_begin)
    data->value = currentRegion + 1;
  region(kind, endpoint, device, task, data->value, caller);
}

static void dataOperationEmi(ompt_scope_endpoint_t endpoint, ompt_data_t *targetTask,
                             ompt_data_t *data, ompt_id_t *operationId, ompt_target_data_op_t kind,
                             void *from, int fromDevice, void *to, int toDevice, size_t bytes,
                             const void *caller) {
  if (endpoint == ompt_scope_begin) {
    *operationId = 77;
    return;
  }
  CHECK(*operationId == 77);
  dataOperation(data->value, *operationId, kind, from, fromDevice, to, toDevice, bytes, caller);
}

static void submitEmi(ompt_scope_endpoint_t endpoint, ompt_data_t *data, ompt_id_t *operationId,
                      unsigned teams) {
  if (endpoint == ompt_scope_begin)
    submit(data->value, 0, teams);
  else
    puts("submitted");
}

static int initialize(ompt_function_lookup_t lookup, int initialDevice, ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  set(ompt_callback_device_initialize, (ompt_callback_t)deviceInitialize);
  set(ompt_callback_device_finalize, (ompt_callback_t)deviceFinalize);
  set(ompt_callback_device_load, (ompt_callback_t)deviceLoad);
  set(ompt_callback_device_unload, (ompt_callback_t)deviceUnload);
  if (getenv("EMI")) {
    set(ompt_callback_target_emi, (ompt_callback_t)regionEmi);
    set(ompt_callback_target_data_op_emi, (ompt_callback_t)dataOperationEmi);
    set(ompt_callback_target_submit_emi, (ompt_callback_t)submitEmi);
  } else {
    set(ompt_callback_target, (ompt_callback_t)region);
    set(ompt_callback_target_data_op, (ompt_callback_t)dataOperation);
    set(ompt_callback_target_submit, (ompt_callback_t)submit);
  }
  return 1;
}

static void finalize(ompt_data_t *data) { puts("finalize tool"); }

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize};
  return &tool;
}
// NOLINTEND(misc-unused-parameters)

int main(void) {
  double x = 1;
#pragma omp target enter data map(to : x)
#pragma omp target teams num_teams(3) map(x)
  if (omp_get_team_num() == 0)
    x += 1 + omp_is_initial_device();
#pragma omp target exit data map(from : x) nowait
#pragma omp taskwait
  CHECK(x == 2);
}

// CHECK:      initialize device 0
// CHECK-NEXT: load OMPSPIRV
// CHECK-NEXT: begin 2 on 0
// CHECK-NEXT: alloc 8 bytes, 1 to 0
// CHECK-NEXT: to 8 bytes, 1 to 0
// CHECK-NEXT: end 2 on 0
// CHECK-NEXT: begin 1 on 0
// CHECK-NEXT: submit 3 teams
// EMI-NEXT:   submitted
// CHECK-NEXT: end 1 on 0
// CHECK-NEXT: begin 11 on 0
// CHECK-NEXT: from 8 bytes, 0 to 1
// CHECK-NEXT: delete 0 bytes, 0 to 1
// CHECK-NEXT: end 11 on 0
// CHECK-NEXT: unload
// CHECK-NEXT: finalize device 0
// CHECK-NEXT: finalize tool
