#pragma once

#include "backends/Backend.h"
#include "backends/cuda/Graph.h"

namespace ompspirv::cuda {

/// The card's primary context, so that CUDA libraries in the program can use mapped data.
class CudaContext final : public Context {
public:
  explicit CudaContext(CudaTarget target);

  void *allocate(uint64_t size, MemoryKind kind) override;
  void free(void *address, MemoryKind kind) override;
  bool pin(void *host, uint64_t size) override;
  void unpin(void *host) override;
  std::unique_ptr<DriverStream> createStream(bool timed) override;
  void prepareBatches(const Launch &example) override;
  std::unique_ptr<DriverProgram> build(KernelCode spirv) override;
  [[nodiscard]] Fit fitOf(const std::string &architecture) const override;
  std::unique_ptr<DriverProgram> buildNative(KernelCode code) override;
  std::unique_ptr<DriverProgram> load(KernelCode binary) override;

private:
  [[nodiscard]] std::string assemble(std::string ptx) const;

  CudaTarget target;
  const CudaApi &api;
  CudaGraph graph{target};
};

} // namespace ompspirv::cuda
