#include "host/tracing/Ompt.h"

#include <bitset>
#include <mutex>
#include <omp-tools.h>

extern "C" __attribute__((visibility("default"))) void
ompt_libomp_connect(ompt_start_tool_result_t *result);

namespace ompspirv::ompt {
namespace {

struct Tool {
  ompt_callback_target_t target;
  ompt_callback_target_emi_t targetEmi;
  ompt_callback_target_data_op_t dataOperation;
  ompt_callback_target_data_op_emi_t dataOperationEmi;
  ompt_callback_target_submit_t submit;
  ompt_callback_target_submit_emi_t submitEmi;
  ompt_callback_device_initialize_t deviceInitialize;
  ompt_callback_device_finalize_t deviceFinalize;
  ompt_callback_device_load_t deviceLoad;
  ompt_callback_device_unload_t deviceUnload;
  ompt_data_t *(*taskData)();
  ompt_data_t *(*targetTaskData)();
} tool;

int (*hostNumber)();
std::atomic<ompt_id_t> lastId;
std::mutex devicesMutex;
std::bitset<1024> initializedDevices;

/// Of the construct or routine that this thread is in.
thread_local const void *caller;
thread_local ompt_data_t targetData;
thread_local bool insideRegion;

int initialize(ompt_function_lookup_t lookup, int /*initialDevice*/, ompt_data_t * /*data*/) {
  const auto getCallback = reinterpret_cast<ompt_get_callback_t>(lookup("ompt_get_callback"));
  const auto fetch = [&]<class Callback>(Callback &callback, ompt_callbacks_t event) {
    ompt_callback_t found = nullptr;
    callback = getCallback(event, &found) != 0 ? reinterpret_cast<Callback>(found) : nullptr;
  };
  fetch(tool.target, ompt_callback_target);
  fetch(tool.targetEmi, ompt_callback_target_emi);
  fetch(tool.dataOperation, ompt_callback_target_data_op);
  fetch(tool.dataOperationEmi, ompt_callback_target_data_op_emi);
  fetch(tool.submit, ompt_callback_target_submit);
  fetch(tool.submitEmi, ompt_callback_target_submit_emi);
  fetch(tool.deviceInitialize, ompt_callback_device_initialize);
  fetch(tool.deviceFinalize, ompt_callback_device_finalize);
  fetch(tool.deviceLoad, ompt_callback_device_load);
  fetch(tool.deviceUnload, ompt_callback_device_unload);
  tool.taskData = reinterpret_cast<ompt_data_t *(*)()>(lookup("ompt_get_task_data"));
  tool.targetTaskData = reinterpret_cast<ompt_data_t *(*)()>(lookup("ompt_get_target_task_data"));
  active = true;
  return 1;
}

/// Runs after the tool's own finaliser, which no callback may follow.
void finalize(ompt_data_t * /*data*/) { active = false; }

ompt_scope_endpoint_t endpoint(bool begins) { return begins ? ompt_scope_begin : ompt_scope_end; }

} // namespace

void connect(int (*countDevices)()) {
  static ompt_start_tool_result_t connection{initialize, finalize, {}};
  hostNumber = countDevices;
  ompt_libomp_connect(&connection);
}

void setCaller(const void *returnAddress) { caller = returnAddress; }

void deviceInitialized(int device, const char *name) {
  if (!active)
    return;
  {
    const std::scoped_lock lock(devicesMutex);
    initializedDevices.set(device);
  }
  // A null lookup tells the tool that the device has no tracing interface.
  if (tool.deviceInitialize != nullptr)
    tool.deviceInitialize(device, name, nullptr, nullptr, nullptr);
}

void finalizeDevices() {
  const std::scoped_lock lock(devicesMutex);
  for (size_t device = 0; device < initializedDevices.size(); ++device)
    if (initializedDevices[device] && active && tool.deviceFinalize != nullptr)
      tool.deviceFinalize(static_cast<int>(device));
  initializedDevices.reset();
}

void imageLoaded(int device, std::span<const char> image, uint64_t id) {
  if (active && tool.deviceLoad != nullptr)
    tool.deviceLoad(device, nullptr, -1, nullptr, image.size(), const_cast<char *>(image.data()),
                    nullptr, id);
}

void imageUnloaded(int device, uint64_t id) {
  if (active && tool.deviceUnload != nullptr)
    tool.deviceUnload(device, id);
}

void Region::fire(bool begins) const {
  constexpr int nowaitOffset = ompt_target_nowait - ompt_target;
  const auto kind =
      static_cast<ompt_target_t>(static_cast<int>(directive) + (nowait ? nowaitOffset : 0));
  // With the _emi callbacks the tool chooses the ids; with the plain ones we do.
  if (begins)
    targetData.value = tool.targetEmi != nullptr ? 0 : ++lastId;
  insideRegion = begins;
  if (tool.targetEmi != nullptr)
    tool.targetEmi(kind, endpoint(begins), device, tool.taskData(), tool.targetTaskData(),
                   &targetData, caller);
  else if (tool.target != nullptr)
    tool.target(kind, endpoint(begins), device, tool.taskData(), targetData.value, caller);
  if (!begins)
    targetData = {};
}

void DataOperation::fire(bool begins) const {
  const auto kind = static_cast<ompt_target_data_op_t>(operation);
  const int from = sourceDevice == hostDevice ? hostNumber() : sourceDevice;
  const int to = destinationDevice == hostDevice ? hostNumber() : destinationDevice;
  if (tool.dataOperationEmi != nullptr)
    tool.dataOperationEmi(endpoint(begins), insideRegion ? tool.targetTaskData() : nullptr,
                          &targetData, &id, kind, const_cast<void *>(source), from,
                          const_cast<void *>(destination), to, size, caller);
  // The plain callback comes once: for an allocation, when its address is known.
  else if (tool.dataOperation != nullptr && begins != (operation == Operation::Allocate))
    tool.dataOperation(targetData.value, ++lastId, kind, const_cast<void *>(source), from,
                       const_cast<void *>(destination), to, size, caller);
}

void Submission::fire(bool begins) const {
  if (tool.submitEmi != nullptr)
    tool.submitEmi(endpoint(begins), &targetData, &id, teams);
  else if (tool.submit != nullptr && begins)
    tool.submit(targetData.value, ++lastId, teams);
}

} // namespace ompspirv::ompt
