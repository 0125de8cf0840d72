#pragma once

#include "backends/cuda/Graph.h"

namespace ompspirv::cuda {

struct CudaCard : Card {
  unsigned computeCapability = 0; ///< 90 for sm_90.
  int sharedMemoryBytes = 0;
};

class CudaContext final : public ModuleContext {
public:
  CudaContext(const CudaApi &api, const CudaCard &card);

  void prepareBatches(const Launch &example) override;
  std::unique_ptr<DriverProgram> build(KernelCode spirv) override;
  [[nodiscard]] Fit fitOf(const std::string &architecture) const override;
  std::unique_ptr<DriverProgram> buildNative(KernelCode code) override;
  std::string specialise(KernelCode code, bool isSpirv,
                         std::span<const FixedParameter> fixed) override;

  [[nodiscard]] std::optional<uint64_t> makeCurrent() const override;
  void restore(uint64_t choice) const noexcept override;
  [[nodiscard]] bool hasShutDown() const override;
  void copy(void *to, const void *from, uint64_t size, StreamHandle stream) const override;
  void allowAllSharedMemory(FunctionHandle function, int staticBytes) const override;
  bool launchBatch(std::span<const Launch> batch, StreamHandle stream) override;
  void beforeUnloading() noexcept override { graph.dissolve(); }

private:
  [[nodiscard]] std::string assemble(std::string ptx) const;

  const CudaApi cuda;
  const unsigned computeCapability;
  const int sharedMemoryBytes;
  CudaGraph graph{*this, cuda};
};

} // namespace ompspirv::cuda
