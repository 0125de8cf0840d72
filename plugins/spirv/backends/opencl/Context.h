#pragma once

#include "backends/Backend.h"
#include "backends/opencl/Api.h"

#include <mutex>
#include <set>
#include <shared_mutex>

namespace ompspirv::opencl {

class OpenClContext final : public Context {
public:
  explicit OpenClContext(OpenClTarget target);

  void *allocate(uint64_t size, MemoryKind kind) override;
  void free(void *address, MemoryKind kind) override;
  std::unique_ptr<DriverStream> createStream(bool timed) override;
  std::unique_ptr<DriverProgram> build(KernelCode spirv) override;
  [[nodiscard]] Fit fitOf(const std::string &architecture) const override;
  std::unique_ptr<DriverProgram> load(KernelCode binary) override;

  [[nodiscard]] cl_command_queue createQueue(cl_queue_properties flags) const;
  /// Lets the kernel's next launch reach every allocation. None is freed while the result is held.
  [[nodiscard]] std::shared_lock<std::shared_mutex> declareAllocations(cl_kernel kernel);

  struct UsmApi {
    clHostMemAllocINTEL_fn allocateHost = nullptr;
    clDeviceMemAllocINTEL_fn allocateDevice = nullptr;
    clSharedMemAllocINTEL_fn allocateShared = nullptr;
    clMemBlockingFreeINTEL_fn free = nullptr;
    clEnqueueMemcpyINTEL_fn copy = nullptr;
    clEnqueueMemFillINTEL_fn fill = nullptr;
  };

  const OpenClTarget target;
  const cl_icd_dispatch &api;
  UsmApi usm;
  cl_context handle = nullptr;

private:
  void *allocateUsm(uint64_t size, MemoryKind kind);
  void *allocateSvm(uint64_t size, MemoryKind kind);

  std::shared_mutex mutex;
  std::vector<void *> svmAllocations;   ///< With `MemoryApi::BufferSvm`.
  std::vector<cl_command_queue> queues; ///< Likewise.
  std::set<void *> systemAllocations;   ///< With `MemoryApi::SystemSvm`, past the driver's limit.
};

} // namespace ompspirv::opencl
