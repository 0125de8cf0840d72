#pragma once

#include "Backend.h"
#include "cuda/Api.h"

namespace ompspirv::cuda {

class CudaProgram final : public Program {
public:
  CudaProgram(const Target &target, std::span<const char> binary);

  [[nodiscard]] std::string binary() const override { return cubin; }
  [[nodiscard]] FunctionHandle handle() const { return function; }

private:
  struct Unloader {
    const Target *target;
    void operator()(ModuleHandle module) const noexcept;
  };

  void readLimits(const Target &target);

  /// The driver may load a module lazily, from these bytes.
  const std::string cubin;
  std::unique_ptr<OpaqueModule, Unloader> module;
  FunctionHandle function = nullptr;
};

} // namespace ompspirv::cuda
