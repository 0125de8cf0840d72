// Immediate command lists and events. A command runs only when the host waits for it, or for one
// that depends on it through events or a barrier. So a missing wait or dependency loses work.
#include "State.h"
#include "common/Error.h"
#include "core/Arithmetic.h"
#include "queue/Clock.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ompspirv::mock {
namespace {

/// Lists and pools may last until the process ends, so a leak shows as growth.
constexpr unsigned maxListsAndPools = 1024;

struct Command {
  std::function<void()> work;
  std::vector<std::shared_ptr<Command>> dependencies;
  /// The counts of pending commands, in the objects that this one uses.
  std::vector<std::shared_ptr<unsigned>> holds;
  std::mutex running;
  bool finished = false;
  uint64_t start = 0;
  uint64_t end = 0;
};

struct CommandList : Object {
  const DriverContext *context = nullptr;
  bool computes = false;
  std::vector<std::shared_ptr<Command>> unfinished;
  std::shared_ptr<Command> barrier;
  std::mutex streamMutex;
  std::unique_ptr<DriverStream> stream;
};

struct EventPool : Object {
  const DriverContext *context = nullptr;
  ze_event_pool_flags_t flags = 0;
  std::vector<bool> taken;
};

struct Event : Object {
  std::shared_ptr<EventPool> pool;
  bool flushesToHost = false;
  bool polled = false;
  std::shared_ptr<Command> signaller;
  unsigned pendingCommands = 0;
};

/// What every append ends in.
struct Ordering {
  ze_event_handle_t signal;
  uint32_t waitCount;
  ze_event_handle_t *waits;
};

void countListOrPool() {
  static unsigned count = 0;
  require(++count <= maxListsAndPools, "command lists or event pools are being leaked");
}

template <class Owner>
void hold(Command &command, const std::shared_ptr<Owner> &owner) {
  ++*command.holds.emplace_back(owner, &owner->pendingCommands);
}

/// Returns whether the range is the driver's memory.
bool holdMemory(Command &command, const CommandList &list, const void *address, size_t size) {
  const std::shared_ptr<Allocation> allocation = state().allocationAround(address, size);
  if (!allocation)
    return false;
  require(allocation->context == list.context, "a command names another context's memory");
  hold(command, allocation);
  return true;
}

ze_result_t append(CommandList &list, const std::shared_ptr<Command> &command, Ordering ordering) {
  for (ze_event_handle_t handle : std::span(ordering.waits, ordering.waitCount)) {
    const auto event = state().find<Event>(handle);
    require(event->signaller != nullptr, "a command waits for an event that nothing signals");
    command->dependencies.push_back(event->signaller);
    hold(*command, event);
  }
  if (ordering.signal != nullptr) {
    const auto event = state().find<Event>(ordering.signal);
    require(event->pool->context == list.context, "a command signals another context's event");
    require(event->signaller == nullptr, "an event is used again without a reset");
    event->signaller = command;
    hold(*command, event);
  }
  if (list.barrier)
    command->dependencies.push_back(list.barrier);
  std::erase_if(list.unfinished, [](const auto &earlier) { return earlier->finished; });
  list.unfinished.push_back(command);
  ++state().pendingCommands;
  return ZE_RESULT_SUCCESS;
}

void execute(Command &command) {
  const std::scoped_lock running(command.running);
  if (command.finished)
    return;
  for (const auto &dependency : command.dependencies)
    execute(*dependency);
  command.start = monotonicNanoseconds();
  if (command.work)
    command.work();
  command.end = monotonicNanoseconds();

  const std::scoped_lock lock(state().mutex);
  for (const auto &count : command.holds)
    --*count;
  --state().pendingCommands;
  command.finished = true;
  command.work = nullptr;
  command.holds.clear();
  command.dependencies.clear();
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                         const ze_command_queue_desc_t *description,
                                         ze_command_list_handle_t *handle) {
  requireType(description, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  const auto list = std::make_shared<CommandList>();
  list->computes = description->ordinal == computeOrdinal;
  require(list->computes ? description->index < computeQueues
                         : description->ordinal == copyOrdinal && description->index == 0 &&
                               !lacks("copy-engine"),
          "a list is asked for on a queue that the device does not have");
  if (list->computes)
    list->stream = state().executor->createStream(false);
  const std::scoped_lock lock(state().mutex);
  countListOrPool();
  state().find<Gpu>(device);
  list->context = state().find<DriverContext>(context).get();
  state().add(list, handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t handle, void *to,
                                          const void *from, size_t size, auto... ordering) {
  if (addressOf(to) < addressOf(from) + size && addressOf(from) < addressOf(to) + size)
    return ZE_RESULT_ERROR_OVERLAPPING_REGIONS;
  const std::scoped_lock lock(state().mutex);
  const auto list = state().find<CommandList>(handle);
  if (!list->computes)
    note("copy engine");
  const auto command = std::make_shared<Command>();
  holdMemory(*command, *list, to, size);
  holdMemory(*command, *list, from, size);
  command->work = [=] { std::memcpy(to, from, size); };
  return append(*list, command, {ordering...});
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t handle, void *to,
                                          const void *pattern, size_t patternSize, size_t size,
                                          auto... ordering) {
  if (patternSize != 1)
    return ZE_RESULT_ERROR_INVALID_SIZE;
  const std::scoped_lock lock(state().mutex);
  const auto list = state().find<CommandList>(handle);
  const auto command = std::make_shared<Command>();
  require(holdMemory(*command, *list, to, size), "a fill names memory that is not the driver's");
  command->work = [=] { std::memset(to, *static_cast<const uint8_t *>(pattern), size); };
  return append(*list, command, {ordering...});
}

/// Nothing shows which pointers a kernel will load, so it must be ready for every allocation.
void requireReachToAllMemory(const KernelState &kernel) {
  for (const auto &[address, allocation] : state().allocations) {
    if (allocation->context != kernel.module->context)
      continue;
    require((kernel.indirectAccess.value_or(0) & allocation->kind) != 0,
            "a kernel is launched without the indirect access flag for a live allocation");
    require(allocation->size <= maxAllocation ||
                kernel.module->buildOptions.find("-ze-opt-greater-than-4GB-buffer-required") !=
                    std::string::npos,
            "a kernel built without the 4 GB flag is launched beside a larger allocation");
  }
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t handle,
                                            ze_kernel_handle_t kernelHandle,
                                            const ze_group_count_t *groups, auto... ordering) {
  const std::scoped_lock lock(state().mutex);
  const auto list = state().find<CommandList>(handle);
  const auto kernel = state().find<KernelState>(kernelHandle);
  require(list->computes, "a kernel is launched on the copy engine");
  require(list->context == kernel->module->context, "a kernel is launched in another context");
  require(kernel->groupSize != 0, "a kernel is launched without a group size");
  require(groups->groupCountX != 0 && groups->groupCountY == 1 && groups->groupCountZ == 1,
          "a grid is empty, or has more than one dimension");
  requireReachToAllMemory(*kernel);

  std::vector<uint64_t> arguments;
  for (const std::optional<uint64_t> &argument : kernel->arguments) {
    require(argument.has_value(), "a kernel is launched with an argument that was never set");
    arguments.push_back(*argument);
  }
  Grid grid{groups->groupCountX, kernel->groupSize};
  if (kernel->lastIsLocal) {
    grid.localBytes = arguments.back();
    arguments.pop_back();
  }
  const auto command = std::make_shared<Command>();
  hold(*command, kernel);
  command->work = [list, module = kernel->module, grid, arguments] {
    const std::scoped_lock streamLock(list->streamMutex);
    list->stream->launch(*module->program, grid, arguments);
    list->stream->wait();
  };
  return append(*list, command, {ordering...});
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t handle, ze_event_handle_t signal,
                                       uint32_t waitCount, ze_event_handle_t *waits) {
  const std::scoped_lock lock(state().mutex);
  const auto list = state().find<CommandList>(handle);
  const auto command = std::make_shared<Command>();
  if (waitCount == 0)
    command->dependencies = list->unfinished;
  append(*list, command, {signal, waitCount, waits});
  list->barrier = command;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *description,
                              uint32_t /*deviceCount*/, ze_device_handle_t * /*devices*/,
                              ze_event_pool_handle_t *handle) {
  requireType(description, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  const std::scoped_lock lock(state().mutex);
  countListOrPool();
  const auto pool = std::make_shared<EventPool>();
  pool->context = state().find<DriverContext>(context).get();
  pool->flags = description->flags;
  pool->taken.resize(description->count);
  state().add(pool, handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventCreate(ze_event_pool_handle_t pool, const ze_event_desc_t *description,
                          ze_event_handle_t *handle) {
  requireType(description, ZE_STRUCTURE_TYPE_EVENT_DESC);
  const std::scoped_lock lock(state().mutex);
  const auto event = std::make_shared<Event>();
  event->pool = state().find<EventPool>(pool);
  event->flushesToHost = (description->signal & ZE_EVENT_SCOPE_FLAG_HOST) != 0;
  std::vector<bool> &taken = event->pool->taken;
  require(description->index < taken.size() && !taken[description->index],
          "an event's place in its pool is out of range or taken");
  taken[description->index] = true;
  state().add(event, handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t handle, uint64_t /*timeout*/) {
  std::unique_lock lock(state().mutex);
  const auto event = state().find<Event>(handle);
  require((event->pool->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE) != 0 && event->flushesToHost,
          "the host waits for an event that is not visible to it");
  require(event->signaller != nullptr, "the host waits for an event that nothing signals");
  const std::shared_ptr<Command> command = event->signaller;
  state().beginExecution();
  lock.unlock();
  try {
    execute(*command);
  } catch (const Error &error) {
    violation(concat("the OpenCL driver refused a command: ", error.what()));
  }
  lock.lock();
  state().endExecution();
  return ZE_RESULT_SUCCESS;
}

/// The work gets done between the first question and the second.
ze_result_t zeEventQueryStatus(ze_event_handle_t handle) {
  {
    const std::scoped_lock lock(state().mutex);
    const auto event = state().find<Event>(handle);
    if (!event->signaller || (!event->signaller->finished && !std::exchange(event->polled, true)))
      return ZE_RESULT_NOT_READY;
  }
  return mock::zeEventHostSynchronize(handle, UINT64_MAX);
}

ze_result_t zeEventHostReset(ze_event_handle_t handle) {
  const std::scoped_lock lock(state().mutex);
  const auto event = state().find<Event>(handle);
  require(event->pendingCommands == 0, "an event is reset while a command still needs it");
  event->signaller = nullptr;
  event->polled = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventQueryKernelTimestamp(ze_event_handle_t handle,
                                        ze_kernel_timestamp_result_t *result) {
  const std::scoped_lock lock(state().mutex);
  const auto event = state().find<Event>(handle);
  require((event->pool->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) != 0,
          "a timestamp is asked of an event whose pool has none");
  if (!event->signaller || !event->signaller->finished)
    return ZE_RESULT_NOT_READY;
  const auto ticks = [](uint64_t time) { return time / timerResolution % (1U << timestampBits); };
  result->global = result->context = {ticks(event->signaller->start), ticks(event->signaller->end)};
  return ZE_RESULT_SUCCESS;
}

} // namespace

TABLE(CommandList, command_list) {
  table.pfnCreateImmediate = ENTRY(zeCommandListCreateImmediate);
  table.pfnAppendMemoryCopy = ENTRY(zeCommandListAppendMemoryCopy);
  table.pfnAppendMemoryFill = ENTRY(zeCommandListAppendMemoryFill);
  table.pfnAppendLaunchKernel = ENTRY(zeCommandListAppendLaunchKernel);
  table.pfnAppendBarrier = ENTRY(zeCommandListAppendBarrier);
}

TABLE(EventPool, event_pool) { table.pfnCreate = ENTRY(zeEventPoolCreate); }

TABLE(Event, event) {
  table.pfnCreate = ENTRY(zeEventCreate);
  table.pfnHostSynchronize = ENTRY(zeEventHostSynchronize);
  table.pfnQueryStatus = ENTRY(zeEventQueryStatus);
  table.pfnHostReset = ENTRY(zeEventHostReset);
  table.pfnQueryKernelTimestamp = ENTRY(zeEventQueryKernelTimestamp);
}

} // namespace ompspirv::mock
