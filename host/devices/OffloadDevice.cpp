#include "host/devices/OffloadDevice.h"

#include "host/devices/HostVariables.h"
#include "host/launch/Parcel.h"
#include "host/process/ExitWatch.h"
#include "host/process/LoadedFile.h"
#include "host/process/Loader.h"
#include "host/sanitizer/Sanitizer.h"
#include "host/tracing/Ompt.h"
#include "host/tracing/Profile.h"
#include "host/tracing/Report.h"
#include "omp-spirv/Launch.h"

#include <algorithm>
#include <thread>

namespace ompspirv {
namespace {

/// A vtable's entry serves a lookup that clang 22 never emits.
bool isOpenMPSymbol(const OffloadEntry &entry) {
  return entry.kind == OffloadEntry::openMPKind &&
         (entry.flags & (OffloadEntry::requiresFlag | OffloadEntry::vtableFlag)) == 0;
}

} // namespace

OffloadDevice::OffloadDevice(const PluginApi &plugin, int32_t index, int32_t number)
    : plugin(plugin), index(index), number(number), backlog(std::make_unique<Backlog>(*this)),
      parcelBlocks(parcelBlockCount) {
  plugin.check(plugin.get_device_info(index, &info));
}

OffloadDevice::~OffloadDevice() = default;

void OffloadDevice::loadModules(const Registry &registry, int32_t deviceCount) {
  if (newestLoadedId.load(std::memory_order_acquire) == registry.newestId())
    return;
  loader::withLock([&] {
    const std::scoped_lock lock(imagesMutex);
    const uint64_t newest = registry.newestId();
    if (newestLoadedId == 0)
      ompt::deviceInitialized(number, info.name);
    for (const Module &module : inLookupOrder(registry.modules()))
      if (module.id > newestLoadedId && module.id <= newest && !module.image.empty())
        load(module, deviceCount);
    newestLoadedId.store(newest, std::memory_order_release);
  });
}

void OffloadDevice::load(const Module &module, int32_t deviceCount) {
  if (module.requiresUnifiedMemory) {
    if (info.reaches_host_memory == 0)
      throw Error("the program requires unified_shared_memory, but kernels on device ", number,
                  " (", info.name, ") cannot reach ordinary host memory; choose another device ",
                  "with LIBOMPTARGET_SPIRV_DEVICE, or map the data and drop the requirement");
    sharesHostMemory = true;
  }
  watchForExit(module.descriptor);
  const profile::HostSpan span("load image");
  tgt_rtl_image *handle = nullptr;
  const HostVariables variables(module);
  plugin.check(plugin.load_shared_binary(index, module.image.data(), module.image.size(), number,
                                         deviceCount, &variables.forPlugin, &handle));
  LoadedModule &image = images.emplace_back();
  image.module = module;
  image.handle = handle;
  ompt::imageLoaded(number, module.image, module.id);
  mapGlobals(image);
  if (sanitizer::isActive())
    sanitizer::imageLoaded(*this, image);
  else
    sanitizer::hasUnrecordedMemory = true;
  addKernels(image);
}

void OffloadDevice::addKernels(LoadedModule &image) {
  const std::scoped_lock lock(kernelsMutex);
  for (const OffloadEntry &entry : image.module.entries())
    // An inline function's region has one address in all the modules that contain it.
    if (isOpenMPSymbol(entry) && entry.size == 0)
      kernels.try_emplace(entry.address, RegionKernel{entry.name, &image});
}

void OffloadDevice::mapGlobals(LoadedModule &image) {
  const auto findSymbol = [&](const char *name, uint64_t expectedSize) {
    void *address = nullptr;
    uint64_t size = 0;
    plugin.check(plugin.get_global(image.handle, name, &address, &size));
    if (size != expectedSize)
      throw Error("the declare-target variable '", name, "' has ", expectedSize,
                  " bytes on the host but ", size, " on the device");
    return addressOf(address);
  };

  WorkStream stream(*this);
  for (const OffloadEntry &entry : image.module.entries()) {
    if (!isOpenMPSymbol(entry) || entry.size == 0)
      continue;
    const Address host = addressOf(entry.address);
    Address device = findSymbol(entry.name, entry.size);
    uint64_t size = entry.size;
    if ((entry.flags & OffloadEntry::indirectFlag) != 0) {
      // The symbol holds the device's address of the function, which is what `host` maps to.
      const Address cell = findSymbol(concat(entry.name, hostAddressSuffix).c_str(), sizeof host);
      stream.write(cell, &host, sizeof host);
      stream.read(&device, device, sizeof device);
      stream.wait();
      size = 1;
    } else if (image.module.requiresUnifiedMemory &&
               std::string_view(entry.name).ends_with("_decl_tgt_ref_ptr")) {
      stream.write(device, entry.address, size);
    }

    const std::scoped_lock lock(table.mutex);
    // An inline or weak variable has an entry in each file that uses it.
    const Mapping *earlier = table.find(host, size);
    if (earlier == nullptr || (earlier->kind == Mapping::Kind::Global && earlier->begin == host))
      image.globals.emplace(host, device);
    if (earlier != nullptr)
      continue;
    Mapping &mapping = table.insert(host, host, size);
    mapping.kind = Mapping::Kind::Global;
    mapping.device = device;
    mapping.name = entry.name;
  }
  stream.wait();
}

void OffloadDevice::unmapGlobals(const LoadedModule &image) {
  std::unique_lock lock(table.mutex);
  for (const auto &[host, device] : image.globals) {
    Mapping &mapping = *table.find(host, 1);
    const auto heir = std::ranges::find_if(images, [&](const LoadedModule &other) {
      return &other != &image && other.globals.contains(host);
    });
    if (heir != images.end() && heir->globals.at(host) == mapping.device)
      continue;
    table.settled.wait(lock, [&] { return mapping.users == 0; });
    if (heir != images.end())
      mapping.device = heir->globals.at(host);
    else
      table.erase(mapping);
  }
  if (const auto file = LoadedFile::holding(addressOf(image.module.descriptor)))
    table.forgetNames(file->begin, file->end);
}

void OffloadDevice::unloadModule(const Module &module,
                                 std::chrono::steady_clock::time_point deadline) {
  std::unique_lock imagesLock(imagesMutex);
  const auto image = std::ranges::find_if(
      images, [&](const LoadedModule &loaded) { return loaded.module.id == module.id; });
  if (image == images.end())
    return;
  image->isUnloading = true;
  {
    const std::scoped_lock lock(kernelsMutex);
    std::erase_if(kernels, [&](const auto &pair) { return pair.second.image == &*image; });
  }
  imagesLock.unlock();
  while (image->runningKernels != 0) {
    if (std::chrono::steady_clock::now() > deadline)
      return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  loader::withLock([&] {
    const std::scoped_lock lock(imagesMutex);
    unmapGlobals(*image);
    tgt_rtl_image *handle = image->handle;
    images.erase(image);
    // One of the others may have the same region, from an inline function.
    if (!isExiting())
      for (LoadedModule &other : images)
        if (!other.isUnloading)
          addKernels(other);
    ompt::imageUnloaded(number, module.id);
    if (sanitizer::isActive())
      sanitizer::imageUnloading(*this, handle);
    plugin.check(plugin.unload_binary(handle));
  });
}

tgt_rtl_image *OffloadDevice::imageOf(const BinaryDescriptor *descriptor) {
  const std::scoped_lock lock(imagesMutex);
  const auto image = std::ranges::find(
      images, descriptor, [](const LoadedModule &loaded) { return loaded.module.descriptor; });
  return image != images.end() ? image->handle : nullptr;
}

OffloadDevice::RegionKernel OffloadDevice::beginKernel(const void *region) {
  const std::scoped_lock lock(kernelsMutex);
  const auto found = kernels.find(region);
  if (found == kernels.end())
    return {};
  RegionKernel &kernel = found->second;
  if (kernel.handle == nullptr) {
    plugin.check(plugin.get_function(kernel.image->handle, kernel.name, &kernel.handle));
    kernel.number = kernelsUsed++;
  }
  ++kernel.image->runningKernels;
  return kernel;
}

void OffloadDevice::buildKernel(const void *region, const RegionKernel &kernel) {
  const profile::HostSpan span("build kernel", nullptr, kernel.name);
  loader::withLock([&] { plugin.check(plugin.build_kernel(kernel.handle)); });
  const std::scoped_lock lock(kernelsMutex);
  if (const auto found = kernels.find(region);
      found != kernels.end() && found->second.handle == kernel.handle)
    found->second.isBuilt = true;
}

OffloadDevice::Storage OffloadDevice::allocate(uint64_t size, tgt_rtl_memory kind,
                                               Placement placement, const void *host) {
  void *block = nullptr;
  ompt::DataOperation operation(ompt::Operation::Allocate, host, ompt::hostDevice, nullptr, number,
                                size);
  const uint64_t maxPadding =
      placement.alignment - blockAlignment + (placement.offset % blockAlignment);
  const uint64_t margin = sanitizer::isActive() ? sanitizer::marginFor(size) : 0;
  const uint64_t blockSize = size + maxPadding + 2 * margin;
  plugin.check(plugin.data_alloc(index, blockSize, kind, &block));
  const auto padding =
      static_cast<uint16_t>((placement.offset - addressOf(block) - margin) % placement.alignment);
  char *storage = static_cast<char *>(block) + margin + padding;
  if (margin != 0)
    sanitizer::allocated(*this, {storage, kind}, size, {static_cast<char *>(block), blockSize});
  else if (!sanitizer::hasUnrecordedMemory.load(std::memory_order_relaxed))
    sanitizer::hasUnrecordedMemory = true;
  operation.setDestination(storage);
  if (kind != TGT_RTL_MEMORY_DEVICE) {
    const std::scoped_lock lock(sharedBlocksMutex);
    sharedBlocks.emplace(addressOf(storage + size), addressOf(storage));
    ++rangesSharedWithHost;
  }
  return {storage, kind, padding};
}

bool OffloadDevice::canReach(Address begin, uint64_t size) {
  return info.reaches_host_memory != 0 || isSharedBlock(begin, size);
}

bool OffloadDevice::isSharedBlock(Address begin, uint64_t size) {
  const std::scoped_lock lock(sharedBlocksMutex);
  const auto block = sharedBlocks.upper_bound(begin);
  return block != sharedBlocks.end() && block->second <= begin && size <= block->first - begin;
}

void OffloadDevice::release(Storage storage) {
  if (storage.kind != TGT_RTL_MEMORY_DEVICE) {
    const std::scoped_lock lock(sharedBlocksMutex);
    const auto block = sharedBlocks.upper_bound(addressOf(storage.begin));
    if (block != sharedBlocks.end() && block->second == addressOf(storage.begin)) {
      sharedBlocks.erase(block);
      --rangesSharedWithHost;
    }
  }
  const ompt::DataOperation operation(ompt::Operation::Delete, storage.begin, number, nullptr,
                                      ompt::hostDevice, 0);
  if (sanitizer::isActive() && sanitizer::release(*this, storage))
    return;
  plugin.check(plugin.data_delete(index, storage.begin - storage.padding, storage.kind));
}

} // namespace ompspirv
