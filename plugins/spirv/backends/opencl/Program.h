#pragma once

#include "backends/Backend.h"
#include "backends/opencl/Api.h"

#include <mutex>

namespace ompspirv::opencl {

class OpenClProgram final : public DriverProgram {
public:
  /// Takes over the program and builds it.
  OpenClProgram(const OpenClTarget &target, cl_program unbuilt, const char *entryPoint);

  [[nodiscard]] std::string binary() const override;
  [[nodiscard]] ThreadResources resources() const override;
  [[nodiscard]] std::optional<uint64_t> latestArgument(size_t index) const override {
    return index < currentArguments.size() ? currentArguments[index] : std::nullopt;
  }

  /// Arguments are the kernel object's state, so the result must be held until it is enqueued.
  [[nodiscard]] std::unique_lock<std::mutex> setArguments(std::span<const uint64_t> arguments,
                                                          std::optional<uint64_t> localBytes);
  [[nodiscard]] cl_kernel handle() const { return kernel.get(); }

private:
  [[nodiscard]] std::string buildLog() const;
  [[nodiscard]] size_t binarySize() const;
  void readLimits();

  const OpenClTarget &target;
  std::unique_ptr<_cl_program, decltype(cl_icd_dispatch::clReleaseProgram)> program;
  std::unique_ptr<_cl_kernel, decltype(cl_icd_dispatch::clReleaseKernel)> kernel;
  std::mutex mutex;
  std::vector<std::optional<uint64_t>> currentArguments;
};

} // namespace ompspirv::opencl
