#pragma once

#include "backends/Backend.h"
#include "backends/cuda/Api.h"

namespace ompspirv::cuda {

class CudaStream final : public DriverStream {
public:
  CudaStream(const CudaTarget &target, bool timed);

  void copy(void *to, const void *from, uint64_t size, Direction direction) override;
  void fill(void *to, uint8_t byte, uint64_t size) override;
  void launch(DriverProgram &program, const Grid &grid,
              std::span<const uint64_t> arguments) override;
  void wait() override;
  uint64_t lastKernelNanoseconds() override;
  tgt_rtl_native_handles nativeHandles() override;

private:
  void recordIfTimed(EventHandle event);

  const CudaTarget &target;
  const CudaApi &api;
  StreamHandle stream = nullptr;
  EventHandle kernelStart = nullptr;
  EventHandle kernelEnd = nullptr;
  std::vector<void *> argumentAddresses;
};

} // namespace ompspirv::cuda
