#pragma once

#include "backends/Backend.h"
#include "backends/cuda/Api.h"

namespace ompspirv::cuda {

class CudaProgram final : public DriverProgram {
public:
  CudaProgram(const CudaTarget &target, KernelCode binary);

  [[nodiscard]] std::string binary() const override { return cubin; }
  [[nodiscard]] FunctionHandle handle() const { return function; }

private:
  struct Unloader {
    const CudaTarget *target;
    void operator()(ModuleHandle module) const noexcept;
  };

  void readLimits(const CudaTarget &target);

  /// The driver may load a module lazily, from these bytes.
  const std::string cubin;
  std::unique_ptr<OpaqueModule, Unloader> module;
  FunctionHandle function = nullptr;
};

} // namespace ompspirv::cuda
