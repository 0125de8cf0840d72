#include "backends/opencl/Stream.h"

#include "backends/opencl/Program.h"
#include "common/Error.h"
#include "os/HostState.h"

#include <algorithm>
#include <utility>

namespace ompspirv::opencl {

OpenClStream::OpenClStream(OpenClContext &context, cl_command_queue queue)
    : context(context), target(context.target), api(context.api), queue(queue) {}

template <class Enqueue, class... Arguments>
void OpenClStream::enqueue(const char *call, Enqueue function, Arguments... arguments) {
  cl_event event = nullptr;
  target.check(function(queue, arguments..., 0, nullptr, &event), call);
  commands.push_back({call, {event, api.clReleaseEvent}});
  ++commandCount;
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
  if (grid.isBrief && target.runsOnCallingThread && commands.empty() && !holdsOtherWork &&
      !isExposed)
    return runDirectly(kernel.handle());
  enqueue("clEnqueueNDRangeKernel", api.clEnqueueNDRangeKernel, kernel.handle(), 1, nullptr,
          &global, &local);
  commands.back().program = &program;
}

void OpenClStream::runDirectly(cl_kernel kernel) {
  if (directQueue == nullptr) {
    const DefaultFloatingPoint floatingPoint;
    directQueue = context.createQueue(CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL);
  }
  // The kernel must not meet the program's traps. Changing the whole environment would take a tenth
  // of the launch, and the driver restores the flags itself.
  femode_t modes;
  fegetmode(&modes);
  fesetmode(FE_DFL_MODE);
  const size_t one = 1;
  const cl_int code =
      api.clEnqueueNDRangeKernel(directQueue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr);
  fesetmode(&modes);
  target.check(code, "clEnqueueNDRangeKernel");
}

void OpenClStream::wait() {
  if (!std::exchange(holdsOtherWork, false) && commands.empty() && !isExposed)
    return;
  try {
    target.check(api.clFinish(queue), "clFinish");
    for (const Command &command : commands)
      check(command);
  } catch (...) {
    commands.clear();
    throw;
  }
  commands.clear();
}

std::shared_ptr<DriverEvent> OpenClStream::record() {
  holdsOtherWork = true;
  cl_event marker = nullptr;
  target.check(api.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker),
               "clEnqueueMarkerWithWaitList");
  auto event =
      std::make_shared<OpenClEvent>(target, OwnedEvent(marker, api.clReleaseEvent), commandCount);
  target.check(api.clFlush(queue), "clFlush");
  return event;
}

void OpenClStream::follow(const std::shared_ptr<DriverEvent> &event) {
  holdsOtherWork = true;
  cl_event marker = static_cast<OpenClEvent &>(*event).marker.get();
  target.check(api.clEnqueueBarrierWithWaitList(queue, 1, &marker, nullptr),
               "clEnqueueBarrierWithWaitList");
}

void OpenClStream::checkUpTo(const DriverEvent &event) {
  const uint64_t later = commandCount - static_cast<const OpenClEvent &>(event).commandsBefore;
  const auto end = commands.end() - static_cast<ptrdiff_t>(std::min(later, commands.size()));
  std::for_each(commands.begin(), end, [&](const Command &command) { check(command); });
  commands.erase(commands.begin(), end);
}

void OpenClStream::check(const Command &command) const {
  // clFinish succeeds even if a command did not. Only its event tells.
  const cl_int status = statusOf(target, command.event.get());
  try {
    if (status == -1 && target.quirks.has(Quirk::FailsToLinkWithMinusOne) &&
        command.program != nullptr)
      throw Error(
          command.call, " failed on ", target.name,
          ": PoCL could not link or load the kernel. It needs a working ld, and a folder in "
          "POCL_CACHE_DIR that has space and allows execution");
    target.check(std::min(status, CL_COMPLETE), command.call);
  } catch (const Error &error) {
    if (command.program != nullptr)
      throw LaunchFailure(command.program, error.what());
    throw;
  }
}

tgt_rtl_native_handles OpenClStream::nativeHandles() {
  isExposed = true;
  return {target.platform, target.device, context.handle, queue};
}

} // namespace ompspirv::opencl
