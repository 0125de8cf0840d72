// The C interface: each function unwraps its handles and turns an exception into a status.
#include "omp-spirv/rtl.h"

#include "common/Error.h"
#include "core/Plugin.h"
#include "kernels/HostProgram.h"
#include "kernels/LoadedImage.h"
#include "kernels/SpirvModule.h"
#include "queue/Event.h"

#include <cstdio>

using namespace ompspirv;

namespace {

/// Plain arrays, since a thread's objects are destroyed before its exit handlers have offloaded.
constexpr size_t textCapacity = 16384;
thread_local std::array<char, textCapacity> lastError;
thread_local std::array<char, textCapacity / 16> lastNeeds;

template <size_t capacity>
const char *keep(std::array<char, capacity> &buffer, const char *text) {
  std::snprintf(buffer.data(), buffer.size(), "%s", text);
  return buffer.data();
}

template <class Body>
int32_t attempt(const Body &body) noexcept {
  try {
    body();
    return 0;
  } catch (const std::bad_alloc &) {
    keep(lastError, "the host is out of memory");
  } catch (const std::exception &error) {
    keep(lastError, error.what());
  }
  return 1;
}

/// A forked child that exits gives back what it inherited, and that is no fault.
template <class Body>
int32_t attemptRelease(const Body &body) noexcept {
  return Plugin::isForkedChild() ? 0 : attempt(body);
}

template <class Object, class Handle>
Object &unwrap(Handle *handle) {
  Plugin::refuseForkedChild();
  return *reinterpret_cast<Object *>(handle);
}

template <class Body>
int32_t withQueue(tgt_rtl_queue *handle, const Body &body) noexcept {
  return attempt([&] {
    auto &queue = unwrap<Queue>(handle);
    const std::scoped_lock lock(queue.mutex);
    body(queue);
  });
}

template <class Operation>
int32_t perform(tgt_rtl_queue *handle, const Operation &operation) noexcept {
  return withQueue(handle, [&](Queue &queue) { queue.perform([&] { operation(queue); }); });
}

Device &deviceAt(int32_t number) { return Plugin::get().device(number); }

MemoryKind kindOn(const Device &device, tgt_rtl_memory kind) {
  switch (kind) {
  case TGT_RTL_MEMORY_DEVICE:
    return MemoryKind::Device;
  case TGT_RTL_MEMORY_HOST:
    return device.info.hostMemoryLacksAtomics ? MemoryKind::Shared : MemoryKind::Host;
  case TGT_RTL_MEMORY_SHARED:
    return MemoryKind::Shared;
  }
  throw Error("there is no kind of memory numbered ", static_cast<int>(kind));
}

std::span<const char> bytesAt(const void *start, uint64_t size) {
  return {static_cast<const char *>(start), size};
}

} // namespace

int32_t __tgt_rtl_version() { return TGT_RTL_VERSION; }

const char *__tgt_rtl_last_error() { return lastError.data(); }

int32_t __tgt_rtl_init_plugin(int32_t *device_count) {
  return attempt(
      [&] { *device_count = static_cast<int32_t>(Plugin::get().findings().devices.size()); });
}

const char *__tgt_rtl_skipped_driver(int32_t index) {
  const char *line = nullptr;
  attempt([&] {
    const std::vector<std::string> &skipped = Plugin::get().findings().skipped;
    if (index >= 0 && index < std::ssize(skipped))
      line = skipped[index].c_str();
  });
  return line;
}

int32_t __tgt_rtl_get_device_info(int32_t device, tgt_rtl_device_info *info) {
  return attempt([&] {
    const DeviceInfo &found = Plugin::get().info(device);
    const Options &options = Plugin::get().options;
    *info = {.name = found.name.c_str(),
             .platform = found.platform.c_str(),
             .backend = found.backend,
             .uid = found.uid.c_str(),
             .memory_bytes = found.memoryBytes,
             .local_memory_bytes = found.localMemoryBytes,
             .compute_units = found.computeUnits,
             .max_threads = found.maxThreads,
             .pci_vendor = found.pciVendor,
             .is_gpu = found.isGpu ? 1 : 0,
             .reaches_host_memory = found.reachesHostMemory ? 1 : 0,
             .bytes_taken_at_once = Queue::bytesTakenAtOnce(found),
             .stack_bytes = options.stackBytesOn(found.isGpu),
             .printf_bytes = options.printfBytes,
             .heap_bytes = options.heapBytes};
  });
}

int32_t __tgt_rtl_is_plugin_binary(const void *start, uint64_t size) {
  return Image::hasMagic(bytesAt(start, size)) ? 1 : 0;
}

void __tgt_rtl_announce_binary(const void *start, uint64_t size) {
  // Whatever fails here fails again when the image is loaded.
  attempt([&] { announceImage(bytesAt(start, size)); });
}

int32_t __tgt_rtl_get_module_needs(const void *spirv, uint64_t size, const char **needs) {
  return attempt([&] {
    std::string text;
    for (const std::string &need : summarizeModule(bytesAt(spirv, size)).needs)
      text += (text.empty() ? "" : " ") + need;
    *needs = keep(lastNeeds, text.c_str());
  });
}

int32_t __tgt_rtl_load_binary(int32_t device, const void *start, uint64_t size,
                              int32_t device_number, int32_t device_count, tgt_rtl_image **image) {
  return __tgt_rtl_load_shared_binary(device, start, size, device_number, device_count, nullptr,
                                      image);
}

int32_t __tgt_rtl_load_shared_binary(int32_t device, const void *start, uint64_t size,
                                     int32_t device_number, int32_t device_count,
                                     const tgt_rtl_host_variables *variables,
                                     tgt_rtl_image **image) {
  return attempt([&] {
    *image = reinterpret_cast<tgt_rtl_image *>(new LoadedImage(
        deviceAt(device), bytesAt(start, size), device_number, device_count, variables));
  });
}

int32_t __tgt_rtl_unload_binary(tgt_rtl_image *image) {
  return attemptRelease([&] {
    const std::unique_ptr<LoadedImage> loaded(&unwrap<LoadedImage>(image));
    loaded->runDestructors();
  });
}

int32_t __tgt_rtl_get_global(tgt_rtl_image *image, const char *name, void **address,
                             uint64_t *size) {
  return attempt([&] {
    const std::span<char> global = unwrap<LoadedImage>(image).global(name);
    *address = global.data();
    *size = global.size();
  });
}

int32_t __tgt_rtl_get_function(tgt_rtl_image *image, const char *name, tgt_rtl_kernel **kernel) {
  return attempt([&] {
    *kernel = reinterpret_cast<tgt_rtl_kernel *>(&unwrap<LoadedImage>(image).kernel(name));
  });
}

int32_t __tgt_rtl_build_kernel(tgt_rtl_kernel *kernel) {
  return attempt([&] { unwrap<LoadedKernel>(kernel).ensureBuilt(); });
}

void __tgt_rtl_get_kernel_info(tgt_rtl_kernel *kernel, tgt_rtl_kernel_info *info) {
  *info = reinterpret_cast<LoadedKernel *>(kernel)->info();
}

void __tgt_rtl_describe_kernel(tgt_rtl_kernel *kernel, tgt_rtl_kernel_description *description) {
  *description = reinterpret_cast<LoadedKernel *>(kernel)->description();
}

uint64_t __tgt_rtl_get_host_arguments(tgt_rtl_kernel *kernel) {
  return reinterpret_cast<LoadedKernel *>(kernel)->hostArguments();
}

int32_t __tgt_rtl_talks_to_host(tgt_rtl_kernel *kernel) {
  return reinterpret_cast<LoadedKernel *>(kernel)->talksToHost() ? 1 : 0;
}

int32_t __tgt_rtl_get_address_arguments(tgt_rtl_kernel *kernel, uint64_t *arguments) {
  std::optional<uint64_t> found;
  attempt([&] { found = unwrap<LoadedKernel>(kernel).addressArguments(); });
  *arguments = found.value_or(0);
  return found ? 1 : 0;
}

uint64_t __tgt_rtl_get_read_only_arguments(tgt_rtl_kernel *kernel) {
  uint64_t arguments = 0;
  attempt([&] { arguments = unwrap<LoadedKernel>(kernel).readOnlyArguments(); });
  return arguments;
}

int32_t __tgt_rtl_is_device_memory(int32_t device, const void *address) {
  bool isOurs = false;
  attempt([&] { isOurs = deviceAt(device).isDeviceMemory(address); });
  return isOurs ? 1 : 0;
}

int32_t __tgt_rtl_data_alloc(int32_t device, uint64_t size, tgt_rtl_memory kind, void **address) {
  return attempt([&] {
    Device &owner = deviceAt(device);
    *address = owner.allocateData(size, kindOn(owner, kind));
  });
}

int32_t __tgt_rtl_data_delete(int32_t device, void *address, tgt_rtl_memory kind) {
  return attemptRelease([&] {
    Device &owner = deviceAt(device);
    owner.free(address, kindOn(owner, kind));
  });
}

int32_t __tgt_rtl_data_lock(int32_t device, void *host, uint64_t size) {
  return attempt([&] { deviceAt(device).lockHostMemory(host, size); });
}

int32_t __tgt_rtl_data_unlock(int32_t device, void *host) {
  return attemptRelease([&] { deviceAt(device).unlockHostMemory(host); });
}

int32_t __tgt_rtl_acquire_queue(int32_t device, tgt_rtl_queue **queue) {
  return attempt(
      [&] { *queue = reinterpret_cast<tgt_rtl_queue *>(&deviceAt(device).acquireQueue()); });
}

int32_t __tgt_rtl_acquire_timed_queue(int32_t device, tgt_rtl_queue **queue) {
  return attempt(
      [&] { *queue = reinterpret_cast<tgt_rtl_queue *>(&deviceAt(device).acquireQueue(true)); });
}

void __tgt_rtl_release_queue(tgt_rtl_queue *queue) {
  attemptRelease([&] {
    auto &released = unwrap<Queue>(queue);
    {
      // Once this is done, no event touches the queue.
      const std::scoped_lock lock(released.mutex);
      released.abandon();
    }
    released.device.releaseQueue(released);
  });
}

int32_t __tgt_rtl_get_native_handles(tgt_rtl_queue *queue, tgt_rtl_native_handles *handles) {
  return withQueue(queue, [&](Queue &on) { *handles = on.exposeNativeHandles(); });
}

int32_t __tgt_rtl_data_submit(tgt_rtl_queue *queue, void *to, const void *host, uint64_t size) {
  return perform(queue, [&](Queue &on) { on.submit(to, host, size); });
}

int32_t __tgt_rtl_data_retrieve(tgt_rtl_queue *queue, void *host, const void *from, uint64_t size) {
  return perform(queue, [&](Queue &on) { on.retrieve(host, from, size); });
}

int32_t __tgt_rtl_data_copy(tgt_rtl_queue *queue, void *to, const void *from, uint64_t size) {
  return perform(queue, [&](Queue &on) { on.copy(to, from, size); });
}

int32_t __tgt_rtl_data_fill(tgt_rtl_queue *queue, void *to, uint8_t byte, uint64_t size) {
  return perform(queue, [&](Queue &on) { on.fill(to, byte, size); });
}

int32_t __tgt_rtl_launch_kernel(tgt_rtl_queue *queue, tgt_rtl_kernel *kernel,
                                tgt_rtl_launch *launch) {
  return perform(queue, [&](Queue &on) { unwrap<LoadedKernel>(kernel).launch(on, *launch); });
}

int32_t __tgt_rtl_synchronize(tgt_rtl_queue *queue) {
  return withQueue(queue, [](Queue &on) { on.synchronize(); });
}

int32_t __tgt_rtl_data_delete_when_done(tgt_rtl_queue *queue, void *address, tgt_rtl_memory kind) {
  return withQueue(queue, [&](Queue &on) {
    on.freeWhenDone({static_cast<char *>(address), {&on.device, kindOn(on.device, kind)}});
  });
}

int32_t __tgt_rtl_get_ticket(tgt_rtl_queue *queue, tgt_rtl_ticket *ticket) {
  return withQueue(queue, [&](Queue &on) { *ticket = on.ticket(); });
}

int32_t __tgt_rtl_poll_ticket(tgt_rtl_queue *queue, tgt_rtl_ticket ticket, int32_t *done) {
  return withQueue(queue, [&](Queue &on) { *done = on.poll(ticket) ? 1 : 0; });
}

int32_t __tgt_rtl_wait_for_ticket(tgt_rtl_queue *queue, tgt_rtl_ticket ticket) {
  return withQueue(queue, [&](Queue &on) { on.wait(ticket); });
}

int32_t __tgt_rtl_record_event(tgt_rtl_queue *queue, tgt_rtl_event **event) {
  return attempt(
      [&] { *event = reinterpret_cast<tgt_rtl_event *>(new Event(unwrap<Queue>(queue))); });
}

int32_t __tgt_rtl_poll_event(tgt_rtl_event *event, int32_t *done) {
  return attempt([&] { *done = unwrap<Event>(event).isDone() ? 1 : 0; });
}

int32_t __tgt_rtl_wait_for_event(tgt_rtl_event *event) {
  return attempt([&] { unwrap<Event>(event).wait(); });
}

int32_t __tgt_rtl_follow_event(tgt_rtl_queue *queue, tgt_rtl_event *event) {
  return attempt([&] { unwrap<Event>(event).holdBack(unwrap<Queue>(queue)); });
}

int32_t __tgt_rtl_get_elapsed_time(tgt_rtl_event *start, tgt_rtl_event *end,
                                   uint64_t *nanoseconds) {
  return attempt([&] { *nanoseconds = unwrap<Event>(end).nanosecondsSince(unwrap<Event>(start)); });
}

void __tgt_rtl_release_event(tgt_rtl_event *event) {
  attemptRelease([&] { delete &unwrap<Event>(event); });
}

void __tgt_rtl_watch_crashes(void (*report)(const tgt_rtl_crash *)) {
  CrashWatch::reportTo(report);
}

int32_t __tgt_rtl_get_latest_pointer(tgt_rtl_kernel *kernel, uint32_t parameter, uint64_t *value) {
  const std::optional<uint64_t> found =
      reinterpret_cast<LoadedKernel *>(kernel)->latestPointer(parameter);
  *value = found.value_or(0);
  return found ? 1 : 0;
}

void __tgt_rtl_enable_profiling() { Queue::enableProfiling(); }

void __tgt_rtl_get_timing(tgt_rtl_queue *queue, tgt_rtl_timing *timing) {
  *timing = reinterpret_cast<Queue *>(queue)->lastTiming();
}
