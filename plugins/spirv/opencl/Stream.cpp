#include "opencl/Stream.h"

#include "opencl/Program.h"

namespace ompspirv::opencl {

OpenClStream::OpenClStream(OpenClContext &context, cl_command_queue queue, bool timed)
    : context(context), target(context.target), api(context.api), queue(queue), timed(timed),
      lastKernel(nullptr, api.clReleaseEvent) {}

void OpenClStream::copy(void *to, const void *from, uint64_t size, Direction /*direction*/) {
  if (target.memoryApi == MemoryApi::Usm)
    target.check(context.usm.copy(queue, CL_FALSE, to, from, size, 0, nullptr, nullptr),
                 "clEnqueueMemcpyINTEL");
  else
    target.check(api.clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, size, 0, nullptr, nullptr),
                 "clEnqueueSVMMemcpy");
}

void OpenClStream::fill(void *to, uint8_t byte, uint64_t size) {
  if (target.memoryApi == MemoryApi::Usm)
    target.check(context.usm.fill(queue, to, &byte, 1, size, 0, nullptr, nullptr),
                 "clEnqueueMemFillINTEL");
  else
    target.check(api.clEnqueueSVMMemFill(queue, to, &byte, 1, size, 0, nullptr, nullptr),
                 "clEnqueueSVMMemFill");
}

void OpenClStream::launch(Program &program, const Grid &grid, std::span<const uint64_t> arguments) {
  auto &kernel = static_cast<OpenClProgram &>(program);
  const size_t local = grid.groupSize;
  const size_t global = local * grid.groups;
  const auto argumentsHeld = kernel.setArguments(arguments, grid.localBytes);
  const auto allocationsHeld = context.declareAllocations(kernel.handle());
  cl_event event = nullptr;
  target.check(api.clEnqueueNDRangeKernel(queue, kernel.handle(), 1, nullptr, &global, &local, 0,
                                          nullptr, timed ? &event : nullptr),
               "clEnqueueNDRangeKernel");
  lastKernel.reset(event);
}

void OpenClStream::wait() { target.check(api.clFinish(queue), "clFinish"); }

uint64_t OpenClStream::lastKernelNanoseconds() {
  const auto time = [&](cl_profiling_info what) {
    cl_ulong value = 0;
    target.check(api.clGetEventProfilingInfo(lastKernel.get(), what, sizeof value, &value, nullptr),
                 "clGetEventProfilingInfo");
    return value;
  };
  return time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START);
}

tgt_rtl_native_handles OpenClStream::nativeHandles() {
  return {target.platform, target.device, context.handle, queue};
}

} // namespace ompspirv::opencl
