#include "FakePlugin.h"

#include "host/devices/PluginApi.h"
#include "host/process/Loader.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>

using ompspirv::Error;

struct tgt_rtl_kernel {
  fake::RegionKernel run;
  tgt_rtl_image *image;
};

struct tgt_rtl_image {
  int device;
  std::map<std::string, tgt_rtl_kernel> kernels;
  std::map<std::string, std::span<char>> globals;
};

struct tgt_rtl_queue {
  int device;
  std::vector<std::function<void()>> work;
};

namespace {

struct Block {
  uint64_t size;
  int device;
};

std::mutex blocksMutex;
auto &blocks = *new std::map<const char *, Block>;
thread_local std::array<char, 256> lastError;
thread_local tgt_rtl_image *runningImage;

template <class Body>
int32_t guarded(const Body &body) {
  try {
    body();
    return 0;
  } catch (const std::exception &error) {
    std::strncpy(lastError.data(), error.what(), lastError.size() - 1);
    return 1;
  }
}

char *allocate(int device, uint64_t size) {
  void *block = nullptr;
  if (size > fake::memoryBytes || posix_memalign(&block, 64, size) != 0)
    throw Error("out of device memory");
  std::memset(block, fake::garbage, size);
  const std::scoped_lock lock(blocksMutex);
  blocks[static_cast<char *>(block)] = {size, device};
  return static_cast<char *>(block);
}

void release(int device, void *block) {
  const std::scoped_lock lock(blocksMutex);
  const auto found = blocks.find(static_cast<char *>(block));
  if (found == blocks.end() || found->second.device != device)
    throw Error("not a block of this device");
  blocks.erase(found);
  std::free(block);
}

void requireOnDevice(int device, const void *address, uint64_t size) {
  const auto *begin = static_cast<const char *>(address);
  const std::scoped_lock lock(blocksMutex);
  const auto block = std::make_reverse_iterator(blocks.upper_bound(begin));
  if (block == blocks.rend() || block->second.device != device ||
      begin + size > block->first + block->second.size || size == 0)
    throw Error("a copy is empty or leaves its device block");
}

int32_t enqueueCopy(tgt_rtl_queue *queue, void *to, bool toDevice, const void *from,
                    bool fromDevice, uint64_t size) {
  queue->work.emplace_back([=] {
    if (toDevice)
      requireOnDevice(queue->device, to, size);
    if (fromDevice)
      requireOnDevice(queue->device, from, size);
    std::memcpy(to, from, size);
  });
  return 0;
}

void addDevices(ompspirv::PluginApi &plugin) {
  plugin.last_error = []() -> const char * { return lastError.data(); };
  plugin.init_plugin = [](int32_t *count) {
    *count = fake::deviceCount;
    return 0;
  };
  plugin.get_device_info = [](int32_t device, tgt_rtl_device_info *info) {
    constexpr std::array uids{"fake-0", "fake-1", "fake-2"};
    *info = {"fake device", "fake platform", "opencl", uids[device], fake::memoryBytes};
    info->reaches_host_memory = device == fake::unifiedMemoryDevice ? 1 : 0;
    return 0;
  };
  plugin.data_alloc = [](int32_t device, uint64_t size, tgt_rtl_memory, void **address) {
    return guarded([&] {
      *address = allocate(device, size);
      ++fake::counts.allocations;
      ++fake::counts.blocks;
    });
  };
  plugin.data_delete = [](int32_t device, void *address, tgt_rtl_memory) {
    --fake::counts.blocks;
    return guarded([&] { release(device, address); });
  };
}

void addImages(ompspirv::PluginApi &plugin) {
  plugin.is_plugin_binary = [](const void *start, uint64_t) -> int32_t {
    return static_cast<const fake::Image *>(start)->magic == fake::Image::expectedMagic;
  };
  plugin.load_shared_binary = [](int32_t device, const void *start, uint64_t, int32_t, int32_t,
                                 const tgt_rtl_host_variables *, tgt_rtl_image **loaded) {
    const auto &source = *static_cast<const fake::Image *>(start);
    auto *image = *loaded = new tgt_rtl_image{device};
    for (const auto &[name, kernel] : source.kernels)
      image->kernels[name] = {kernel, image};
    for (const auto &[name, bytes] : source.globals) {
      image->globals[name] = {allocate(device, bytes.size()), bytes.size()};
      std::memcpy(image->globals[name].data(), bytes.data(), bytes.size());
    }
    ++fake::counts.images;
    return 0;
  };
  plugin.unload_binary = [](tgt_rtl_image *image) {
    for (const auto &[name, bytes] : image->globals)
      release(image->device, bytes.data());
    delete image;
    --fake::counts.images;
    return 0;
  };
  plugin.get_global = [](tgt_rtl_image *image, const char *name, void **address, uint64_t *size) {
    return guarded([&] {
      *address = image->globals.at(name).data();
      *size = image->globals.at(name).size();
    });
  };
  plugin.get_function = [](tgt_rtl_image *image, const char *name, tgt_rtl_kernel **kernel) {
    return guarded([&] { *kernel = &image->kernels.at(name); });
  };
  plugin.announce_binary = [](const void *, uint64_t) {};
  plugin.watch_crashes = [](void (*)(const tgt_rtl_crash *)) {};
  plugin.build_kernel = [](tgt_rtl_kernel *) { return 0; };
  plugin.talks_to_host = [](tgt_rtl_kernel *) { return 0; };
  plugin.get_address_arguments = [](tgt_rtl_kernel *, uint64_t *arguments) {
    *arguments = UINT64_MAX;
    return 1;
  };
  plugin.is_device_memory = [](int32_t device, const void *address) {
    return guarded([&] { requireOnDevice(device, address, 1); }) == 0 ? 1 : 0;
  };
  plugin.get_host_arguments = [](tgt_rtl_kernel *) { return fake::hostArguments; };
}

void addQueues(ompspirv::PluginApi &plugin) {
  plugin.acquire_queue = [](int32_t device, tgt_rtl_queue **queue) {
    *queue = new tgt_rtl_queue{device};
    ++fake::counts.queues;
    return 0;
  };
  plugin.release_queue = [](tgt_rtl_queue *queue) {
    if (!queue->work.empty())
      std::abort();
    delete queue;
    --fake::counts.queues;
  };
  plugin.data_submit = [](tgt_rtl_queue *queue, void *to, const void *host, uint64_t size) {
    fake::counts.writes.fetch_add(1, std::memory_order_relaxed);
    return enqueueCopy(queue, to, true, host, false, size);
  };
  plugin.data_retrieve = [](tgt_rtl_queue *queue, void *host, const void *from, uint64_t size) {
    fake::counts.reads.fetch_add(1, std::memory_order_relaxed);
    return enqueueCopy(queue, host, false, from, true, size);
  };
  plugin.data_copy = [](tgt_rtl_queue *queue, void *to, const void *from, uint64_t size) {
    return enqueueCopy(queue, to, true, from, true, size);
  };
  plugin.data_fill = [](tgt_rtl_queue *queue, void *to, uint8_t byte, uint64_t size) {
    queue->work.emplace_back([=] {
      requireOnDevice(queue->device, to, size);
      std::memset(to, byte, size);
    });
    return 0;
  };
  plugin.launch_kernel = [](tgt_rtl_queue *queue, tgt_rtl_kernel *kernel, tgt_rtl_launch *launch) {
    const std::vector arguments(launch->arguments, launch->arguments + launch->argument_count);
    queue->work.emplace_back([=] {
      runningImage = kernel->image;
      kernel->run(arguments);
    });
    return 0;
  };
  plugin.synchronize = [](tgt_rtl_queue *queue) {
    fake::counts.waits.fetch_add(1, std::memory_order_relaxed);
    const auto work = std::move(queue->work);
    queue->work.clear();
    return guarded([&] {
      for (const auto &step : work)
        step();
    });
  };
}

} // namespace

void *fake::global(const std::string &name) { return runningImage->globals.at(name).data(); }

const ompspirv::LoaderHooks *ompspirv::loadLoaderHooks() { return nullptr; }

ompspirv::PluginApi ompspirv::loadPlugin() {
  PluginApi plugin{};
  addDevices(plugin);
  addImages(plugin);
  addQueues(plugin);
  return plugin;
}
