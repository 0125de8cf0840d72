// The routines that allocate device memory and query or extend the mapping table.
#include "host/api/Routine.h"
#include "host/sanitizer/Sanitizer.h"

#include <cstdlib>

using namespace ompspirv;

namespace {

using Allocator = void *(*)(size_t, int);
using Deallocator = void (*)(void *, int);

void *allocate(const char *routine, size_t size, int device, tgt_rtl_memory kind,
               const void *caller) {
  const Target target = routineTarget(routine, device);
  return orFailWith<void *>(nullptr, routine, [&]() -> void * {
    if (size == 0)
      return nullptr;
    if (target.isStock())
      return reinterpret_cast<Allocator>(stock::symbol(routine))(size, target.stockNumber);
    ompt::setCaller(caller);
    if (target.isHost())
      return std::malloc(size);
    if (Runtime::get().isTooLate())
      Runtime::abandon(false);
    return target.device->allocate(size, kind).begin;
  });
}

void freeBlock(const char *routine, void *block, int device, tgt_rtl_memory kind,
               const void *caller) {
  if (block == nullptr)
    return;
  const Target target = routineTarget(routine, device);
  try {
    ompt::setCaller(caller);
    if (target.isStock())
      reinterpret_cast<Deallocator>(stock::symbol(routine))(block, target.stockNumber);
    else if (target.isHost())
      std::free(block);
    // The drivers may be gone, and the memory goes with the process anyway.
    else if (!Runtime::get().hasEnded())
      target.device->release({static_cast<char *>(block), kind});
  } catch (const std::exception &error) {
    stop(concat(routine, ": ", error.what()));
  }
}

void *findMapped(OffloadDevice &device, const void *host) {
  const std::scoped_lock lock(device.table.mutex);
  const Mapping *mapping = device.table.find(addressOf(host), 1);
  if (mapping == nullptr || mapping->leaving)
    return nullptr;
  return pointerTo(mapping->translate(addressOf(host)));
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): declarators
#define OMP_SPIRV_DEFINE_ALLOCATOR(allocator, deallocator, kind)                                   \
  OMP_SPIRV_EXPORT void *allocator(size_t size, int device) {                                      \
    return allocate(#allocator, size, device, kind, __builtin_return_address(0));                  \
  }                                                                                                \
  OMP_SPIRV_EXPORT void deallocator(void *block, int device) {                                     \
    freeBlock(#deallocator, block, device, kind, __builtin_return_address(0));                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
OMP_SPIRV_DEFINE_ALLOCATOR(omp_target_alloc, omp_target_free, TGT_RTL_MEMORY_DEVICE)
OMP_SPIRV_DEFINE_ALLOCATOR(llvm_omp_target_alloc_device, llvm_omp_target_free_device,
                           TGT_RTL_MEMORY_DEVICE)
OMP_SPIRV_DEFINE_ALLOCATOR(llvm_omp_target_alloc_host, llvm_omp_target_free_host,
                           TGT_RTL_MEMORY_HOST)
OMP_SPIRV_DEFINE_ALLOCATOR(llvm_omp_target_alloc_shared, llvm_omp_target_free_shared,
                           TGT_RTL_MEMORY_SHARED)

OMP_SPIRV_EXPORT void *llvm_omp_target_lock_mem(void *host, size_t size, int device) {
  const Target target = routineTarget(__func__, device);
  return orFailWith<void *>(nullptr, __func__, [&] {
    if (target.isStock())
      return OMP_SPIRV_STOCK(llvm_omp_target_lock_mem)(host, size, target.stockNumber);
    if (const OffloadDevice *owner = target.device;
        owner != nullptr && !Runtime::get().hasEnded()) {
      owner->plugin.check(owner->plugin.data_lock(owner->index, host, size));
      ++OffloadDevice::rangesSharedWithHost;
      if (sanitizer::isActive())
        sanitizer::allowHostRange(host, size);
    }
    return host;
  });
}

OMP_SPIRV_EXPORT void llvm_omp_target_unlock_mem(void *host, int device) {
  const Target target = routineTarget(__func__, device);
  orStop([&] {
    if (target.isStock()) {
      OMP_SPIRV_STOCK(llvm_omp_target_unlock_mem)(host, target.stockNumber);
    } else if (const OffloadDevice *owner = target.device;
               owner != nullptr && !Runtime::get().hasEnded()) {
      owner->plugin.check(owner->plugin.data_unlock(owner->index, host));
      --OffloadDevice::rangesSharedWithHost;
      if (sanitizer::isActive())
        sanitizer::forgetHostRange(host);
    }
  });
}

/// Dynamic team memory exists only on a device.
OMP_SPIRV_EXPORT void *llvm_omp_target_dynamic_shared_alloc() { return nullptr; }

OMP_SPIRV_EXPORT int omp_target_is_present(const void *host, int device) {
  const Target target = routineTarget(__func__, device);
  if (target.isStock())
    return OMP_SPIRV_STOCK(omp_target_is_present)(host, target.stockNumber);
  return host != nullptr && (target.isHost() || findMapped(*target.device, host) != nullptr);
}

OMP_SPIRV_EXPORT void *omp_get_mapped_ptr(const void *host, int device) {
  if (!Runtime::get().isValid(device))
    return nullptr;
  const Target target = routineTarget(__func__, device);
  if (target.isStock())
    return OMP_SPIRV_STOCK(omp_get_mapped_ptr)(host, target.stockNumber);
  if (target.isHost())
    return const_cast<void *>(host);
  void *onDevice = findMapped(*target.device, host);
  if (sanitizer::isActive())
    sanitizer::exposeMapping(*target.device, addressOf(onDevice));
  return onDevice;
}

OMP_SPIRV_EXPORT int omp_target_is_accessible(const void *host, size_t size, int device) {
  if (host == nullptr || !Runtime::get().isValid(device))
    return 0;
  const Target target = routineTarget(__func__, device);
  if (target.isStock())
    return OMP_SPIRV_STOCK(omp_target_is_accessible)(host, size, target.stockNumber);
  const bool isAccessible = target.isHost() || target.device->canReach(addressOf(host), size);
  if (isAccessible && !target.isHost() && sanitizer::isActive())
    sanitizer::allowHostRange(host, size);
  return isAccessible;
}

OMP_SPIRV_EXPORT int omp_target_associate_ptr(const void *host, const void *onDevice, size_t size,
                                              size_t offset, int device) {
  const Target target = routineTarget(__func__, device);
  ompt::setCaller(__builtin_return_address(0));
  return orFailWith(routineFailure, __func__, [&] {
    if (target.isStock())
      return OMP_SPIRV_STOCK(omp_target_associate_ptr)(host, onDevice, size, offset,
                                                       target.stockNumber);
    if (host == nullptr || onDevice == nullptr || size == 0 || target.isHost())
      throw Error("it needs two pointers, a size above 0 and a device other than the host");
    const Address begin = addressOf(host);
    const Address storage = addressOf(onDevice) + offset;
    const ompt::DataOperation event(ompt::Operation::Associate, host, ompt::hostDevice,
                                    pointerTo(storage), device, size);
    MappingTable &table = target.device->table;
    const std::scoped_lock lock(table.mutex);
    if (const Mapping *existing = table.find(begin, size)) {
      if (existing->begin != begin || existing->size() != size || existing->device != storage)
        throw Error(describeStorage(existing->name, existing->begin, existing->size()),
                    " is already mapped to other storage");
      return routineSuccess;
    }
    Mapping &mapping = table.insert(begin, begin, size);
    mapping.kind = Mapping::Kind::Associated;
    mapping.device = storage;
    return routineSuccess;
  });
}

OMP_SPIRV_EXPORT int omp_target_disassociate_ptr(const void *host, int device) {
  const Target target = routineTarget(__func__, device);
  ompt::setCaller(__builtin_return_address(0));
  return orFailWith(routineFailure, __func__, [&] {
    if (target.isStock())
      return OMP_SPIRV_STOCK(omp_target_disassociate_ptr)(host, target.stockNumber);
    if (target.isHost())
      throw Error("it needs a device other than the host");
    MappingTable &table = target.device->table;
    std::unique_lock lock(table.mutex);
    Mapping *mapping = nullptr;
    table.settled.wait(lock, [&] {
      mapping = table.find(addressOf(host), 1);
      return mapping == nullptr || mapping->users == 0;
    });
    if (mapping == nullptr || mapping->kind != Mapping::Kind::Associated ||
        mapping->begin != addressOf(host))
      throw Error(host, " was not associated by omp_target_associate_ptr");
    if (mapping->holdCount != 0)
      throw Error(host, " is held by an ompx_hold clause");
    const ompt::DataOperation event(ompt::Operation::Disassociate, host, ompt::hostDevice,
                                    pointerTo(mapping->device), device, mapping->size());
    table.erase(*mapping);
    return routineSuccess;
  });
}
