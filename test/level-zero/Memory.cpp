// Device memory has the address that kernels use, but the host faults on it unless a command is
// running. It starts as rubbish, and a page that always faults follows it.
#include "State.h"
#include "core/Arithmetic.h"

#include <sys/mman.h>

#include <cstring>

namespace ompspirv::mock {
namespace {

constexpr uint64_t pageBytes = 4096;
constexpr auto deviceKind = ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE;

bool relaxesLimits(const void *extension) {
  const auto *limits = static_cast<const ze_relaxed_allocation_limits_exp_desc_t *>(extension);
  return limits != nullptr &&
         limits->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC &&
         (limits->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE) != 0;
}

ze_result_t allocate(ze_context_handle_t context, const void *extension, size_t size,
                     ze_kernel_indirect_access_flag_t kind, void **address) {
  const std::scoped_lock lock(state().mutex);
  const DriverContext *owner = state().find<DriverContext>(context).get();
  if (size > maxAllocation && !relaxesLimits(extension))
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if (kind == deviceKind && size > memoryBytes() - state().deviceBytes)
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  void *pages = mmap(nullptr, size + pageBytes, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED)
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  mprotect(pages, size, PROT_READ | PROT_WRITE);
  std::memset(pages, 0xcd, std::min(size, mebibytes(2)));
  if (kind == deviceKind) {
    state().deviceBytes += size;
    if (state().executions == 0)
      mprotect(pages, size, PROT_NONE);
  }
  state().allocations.emplace(static_cast<char *>(pages),
                              std::make_shared<Allocation>(Allocation{size, kind, owner}));
  *address = pages;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemAllocDevice(ze_context_handle_t context,
                             const ze_device_mem_alloc_desc_t *onDevice, size_t size,
                             size_t /*alignment*/, ze_device_handle_t /*device*/, void **address) {
  requireType(onDevice, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  return allocate(context, onDevice->pNext, size, deviceKind, address);
}

ze_result_t zeMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *onHost,
                           size_t size, size_t /*alignment*/, void **address) {
  requireType(onHost, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  return allocate(context, onHost->pNext, size, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST, address);
}

ze_result_t zeMemAllocShared(ze_context_handle_t context,
                             const ze_device_mem_alloc_desc_t *onDevice,
                             const ze_host_mem_alloc_desc_t *onHost, size_t size,
                             size_t /*alignment*/, ze_device_handle_t /*device*/, void **address) {
  requireType(onDevice, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  requireType(onHost, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  return allocate(context, onDevice->pNext, size, ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED, address);
}

ze_result_t zeMemFree(ze_context_handle_t context, void *address) {
  const std::scoped_lock lock(state().mutex);
  const auto freed = state().allocations.extract(static_cast<char *>(address));
  require(!freed.empty(), "memory is freed twice, or was never allocated");
  const Allocation &allocation = *freed.mapped();
  require(allocation.context == state().find<DriverContext>(context).get(),
          "memory is freed in another context");
  require(allocation.pendingCommands == 0 || !failingCall().empty(),
          "memory is freed while a command that names it has not finished");
  if (allocation.kind == deviceKind)
    state().deviceBytes -= allocation.size;
  munmap(address, allocation.size + pageBytes);
  return ZE_RESULT_SUCCESS;
}

void protectDeviceMemory(int access) {
  for (const auto &[address, allocation] : state().allocations)
    if (allocation->kind == deviceKind)
      mprotect(address, allocation->size, access);
}

} // namespace

std::shared_ptr<Allocation> State::allocationAround(const void *address, uint64_t size) {
  const auto *first = static_cast<const char *>(address);
  const auto next = allocations.upper_bound(first);
  if (next == allocations.begin())
    return nullptr;
  auto &[start, allocation] = *std::prev(next);
  if (first >= start + allocation->size)
    return nullptr;
  require(first + size <= start + allocation->size, "a command runs past the end of an allocation");
  return allocation;
}

void State::beginExecution() {
  if (executions++ == 0)
    protectDeviceMemory(PROT_READ | PROT_WRITE);
}

void State::endExecution() {
  if (--executions == 0)
    protectDeviceMemory(PROT_NONE);
}

TABLE(Mem, mem) {
  table.pfnAllocDevice = ENTRY(zeMemAllocDevice);
  table.pfnAllocHost = ENTRY(zeMemAllocHost);
  table.pfnAllocShared = ENTRY(zeMemAllocShared);
  table.pfnFree = ENTRY(zeMemFree);
}

} // namespace ompspirv::mock
