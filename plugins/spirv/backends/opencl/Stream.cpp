#include "backends/opencl/Stream.h"

#include "backends/opencl/Program.h"
#include "common/Error.h"

#include <algorithm>

namespace ompspirv::opencl {

OpenClStream::OpenClStream(OpenClContext &context, cl_command_queue queue, bool timed)
    : context(context), target(context.target), api(context.api), queue(queue), timed(timed) {}

template <class Enqueue, class... Arguments>
void OpenClStream::enqueue(const char *call, Enqueue function, Arguments... arguments) {
  cl_event event = nullptr;
  target.check(function(queue, arguments..., 0, nullptr, &event), call);
  commands.push_back({call, {event, api.clReleaseEvent}});
}

void OpenClStream::copy(void *to, const void *from, uint64_t size, Direction /*direction*/) {
  if (target.memoryApi == MemoryApi::Usm)
    enqueue("clEnqueueMemcpyINTEL", context.usm.copy, CL_FALSE, to, from, size);
  else
    enqueue("clEnqueueSVMMemcpy", api.clEnqueueSVMMemcpy, CL_FALSE, to, from, size);
}

void OpenClStream::fill(void *to, uint8_t byte, uint64_t size) {
  if (target.memoryApi == MemoryApi::Usm)
    enqueue("clEnqueueMemFillINTEL", context.usm.fill, to, &byte, 1, size);
  else
    enqueue("clEnqueueSVMMemFill", api.clEnqueueSVMMemFill, to, &byte, 1, size);
}

void OpenClStream::launch(DriverProgram &program, const Grid &grid,
                          std::span<const uint64_t> arguments) {
  auto &kernel = static_cast<OpenClProgram &>(program);
  const size_t local = grid.groupSize;
  const size_t global = local * grid.groups;
  const auto argumentsHeld = kernel.setArguments(arguments, grid.localBytes);
  const auto allocationsHeld = context.declareAllocations(kernel.handle());
  enqueue("clEnqueueNDRangeKernel", api.clEnqueueNDRangeKernel, kernel.handle(), 1, nullptr,
          &global, &local);
  commands.back().isKernel = true;
}

void OpenClStream::wait() {
  try {
    target.check(api.clFinish(queue), "clFinish");
    for (const Command &command : commands)
      conclude(command);
  } catch (...) {
    commands.clear();
    throw;
  }
  commands.clear();
}

void OpenClStream::conclude(const Command &command) {
  // clFinish succeeds even if a command did not. Only its event tells.
  cl_int status = CL_COMPLETE;
  target.check(api.clGetEventInfo(command.event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                  sizeof status, &status, nullptr),
               "clGetEventInfo");
  if (status == -1 && target.isPocl && command.isKernel)
    throw Error(command.call, " failed on ", target.name,
                ": PoCL could not link or load the kernel. It needs a working ld, and a folder in "
                "POCL_CACHE_DIR that has space and allows execution");
  target.check(std::min(status, CL_COMPLETE), command.call);
  if (!timed || !command.isKernel)
    return;
  const auto time = [&](cl_profiling_info what) {
    cl_ulong value = 0;
    target.check(
        api.clGetEventProfilingInfo(command.event.get(), what, sizeof value, &value, nullptr),
        "clGetEventProfilingInfo");
    return value;
  };
  kernelNanoseconds = time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START);
}

tgt_rtl_native_handles OpenClStream::nativeHandles() {
  return {target.platform, target.device, context.handle, queue};
}

} // namespace ompspirv::opencl
