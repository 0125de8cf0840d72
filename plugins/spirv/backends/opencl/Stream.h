#pragma once

#include "backends/opencl/Context.h"

namespace ompspirv::opencl {

class OpenClStream final : public DriverStream {
public:
  OpenClStream(OpenClContext &context, cl_command_queue queue, bool timed);

  void copy(void *to, const void *from, uint64_t size, Direction direction) override;
  void fill(void *to, uint8_t byte, uint64_t size) override;
  void launch(DriverProgram &program, const Grid &grid,
              std::span<const uint64_t> arguments) override;
  void wait() override;
  uint64_t lastKernelNanoseconds() override { return kernelNanoseconds; }
  tgt_rtl_native_handles nativeHandles() override;

private:
  struct Command {
    const char *call;
    std::unique_ptr<_cl_event, cl_api_clReleaseEvent> event;
    bool isKernel = false;
  };

  /// `function` takes the queue, the arguments, a wait list and an event to set.
  template <class Enqueue, class... Arguments>
  void enqueue(const char *call, Enqueue function, Arguments... arguments);
  /// Throws `Error` if the finished command has failed.
  void conclude(const Command &command);
  OpenClContext &context;
  const OpenClTarget &target;
  const cl_icd_dispatch &api;
  cl_command_queue queue;
  const bool timed;
  std::vector<Command> commands;
  uint64_t kernelNanoseconds = 0;
};

} // namespace ompspirv::opencl
