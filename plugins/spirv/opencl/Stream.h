#pragma once

#include "opencl/Context.h"

namespace ompspirv::opencl {

class OpenClStream final : public Stream {
public:
  OpenClStream(OpenClContext &context, cl_command_queue queue, bool timed);

  void copy(void *to, const void *from, uint64_t size, Direction direction) override;
  void fill(void *to, uint8_t byte, uint64_t size) override;
  void launch(Program &program, const Grid &grid, std::span<const uint64_t> arguments) override;
  void wait() override;
  uint64_t lastKernelNanoseconds() override;
  tgt_rtl_native_handles nativeHandles() override;

private:
  OpenClContext &context;
  const Target &target;
  const cl_icd_dispatch &api;
  cl_command_queue queue;
  const bool timed;
  std::unique_ptr<_cl_event, cl_api_clReleaseEvent> lastKernel;
};

} // namespace ompspirv::opencl
