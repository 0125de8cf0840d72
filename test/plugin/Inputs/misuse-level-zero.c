// Uses Level Zero rightly, but for the one mistake that the first argument names. The second is a
// module whose kernel stores its second argument at the address in its first.
#include "check.h"

#include <level_zero/ze_api.h>
#include <stdbool.h>
#include <string.h>

#define OK(call) CHECK((call) == ZE_RESULT_SUCCESS)

static const char *mistake;
static ze_driver_handle_t driver;
static ze_device_handle_t device;
static ze_context_handle_t context;

static bool makes(const char *name) { return strcmp(mistake, name) == 0; }

static void openDevice(void) {
  uint32_t one = 1;
  OK(zeInit(0));
  OK(zeDriverGet(&one, &driver));
  OK(zeDeviceGet(driver, &one, &device));
  // Only the validation layer gives this answer; the driver would crash.
  CHECK(zeContextCreate(driver, NULL, &context) == ZE_RESULT_ERROR_INVALID_NULL_POINTER);
  OK(zeContextCreate(driver, &(ze_context_desc_t){ZE_STRUCTURE_TYPE_CONTEXT_DESC}, &context));
}

static ze_module_handle_t build(const char *path) {
  static uint8_t spirv[4096];
  FILE *file = fopen(path, "rb");
  CHECK(file != NULL);
  const ze_module_desc_t description = {ZE_STRUCTURE_TYPE_MODULE_DESC, NULL,
                                        ZE_MODULE_FORMAT_IL_SPIRV,
                                        fread(spirv, 1, sizeof spirv, file), spirv};
  fclose(file);
  ze_module_handle_t module = NULL;
  OK(zeModuleCreate(context, device, &description, &module, NULL));
  return module;
}

static void createEvents(ze_event_handle_t events[2]) {
  ze_event_pool_handle_t pool = NULL;
  OK(zeEventPoolCreate(context,
                       &(ze_event_pool_desc_t){ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
                                               ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 2},
                       1, &device, &pool));
  for (uint32_t index = 0; index < 2; index++)
    OK(zeEventCreate(
        pool,
        &(ze_event_desc_t){ZE_STRUCTURE_TYPE_EVENT_DESC, NULL, index, ZE_EVENT_SCOPE_FLAG_HOST},
        &events[index]));
}

int main(int argc, char **argv) {
  CHECK(argc == 3);
  mistake = argv[1];
  openDevice();
  ze_module_handle_t module = build(argv[2]);
  ze_kernel_handle_t kernel = NULL;
  OK(zeKernelCreate(
      module, &(ze_kernel_desc_t){ZE_STRUCTURE_TYPE_KERNEL_DESC, NULL, 0, "test_kernel"}, &kernel));
  if (!makes("no-indirect-access"))
    OK(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE));

  uint64_t *word = NULL;
  const size_t size = makes("no-4-gb-build-flag") ? 5ULL << 30 : sizeof *word;
  const ze_relaxed_allocation_limits_exp_desc_t large = {
      ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, NULL,
      ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
  OK(zeMemAllocDevice(
      context, &(ze_device_mem_alloc_desc_t){ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, &large}, size,
      8, device, (void **)&word));
  if (makes("host-access"))
    *word = 1;

  const uint64_t value = 42;
  OK(zeKernelSetGroupSize(kernel, 1, 1, 1));
  OK(zeKernelSetArgumentValue(kernel, 0, sizeof(uint64_t), (void *)&word));
  OK(zeKernelSetArgumentValue(kernel, 1, sizeof value, &value));
  ze_command_list_handle_t list = NULL;
  OK(zeCommandListCreateImmediate(
      context, device, &(ze_command_queue_desc_t){ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, NULL, 1},
      &list));
  ze_event_handle_t events[2];
  createEvents(events);
  OK(zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){1, 1, 1}, events[0], 0,
                                     NULL));
  uint64_t result = 0;
  OK(zeCommandListAppendMemoryCopy(list, &result, word, sizeof result,
                                   events[makes("reused-event") ? 0 : 1],
                                   makes("no-dependency") ? 0 : 1, events));
  if (!makes("no-wait"))
    OK(zeEventHostSynchronize(events[1], UINT64_MAX));
  CHECK(result == value);

  OK(zeKernelDestroy(kernel));
  if (makes("stale-handle"))
    OK(zeKernelSetGroupSize(kernel, 1, 1, 1));
  if (!makes("leak"))
    OK(zeModuleDestroy(module));
}
