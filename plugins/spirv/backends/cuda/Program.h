#pragma once

#include "backends/Backend.h"
#include "backends/cuda/Api.h"

namespace ompspirv::cuda {

class CudaProgram final : public DriverProgram {
public:
  CudaProgram(const CudaTarget &target, KernelCode binary);

  [[nodiscard]] std::string binary() const override { return cubin; }
  /// The result points into `addresses`, which this fills with those of the arguments.
  [[nodiscard]] KernelNodeParameters describeLaunch(const Grid &grid,
                                                    std::span<const uint64_t> arguments,
                                                    std::vector<void *> &addresses) const;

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
