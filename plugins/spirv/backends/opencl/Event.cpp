#include "backends/opencl/Event.h"

#include <algorithm>

namespace ompspirv::opencl {

cl_int statusOf(const OpenClTarget &target, cl_event event) {
  cl_int status = CL_COMPLETE;
  target.check(target.api->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                          &status, nullptr),
               "clGetEventInfo");
  return status;
}

bool OpenClEvent::isDone() {
  if (statusOf(target, marker.get()) > CL_COMPLETE)
    return false;
  // This returns at once, but unlike a query it is sure to make the commands' stores visible.
  wait();
  return true;
}

void OpenClEvent::wait() {
  cl_event event = marker.get();
  target.check(target.api->clWaitForEvents(1, &event), "clWaitForEvents");
}

uint64_t OpenClEvent::nanosecondsSince(DriverEvent &earlier) {
  const uint64_t end = time();
  return end - std::min(static_cast<OpenClEvent &>(earlier).time(), end);
}

uint64_t OpenClEvent::time() const {
  cl_ulong value = 0;
  target.check(target.api->clGetEventProfilingInfo(marker.get(), CL_PROFILING_COMMAND_END,
                                                   sizeof value, &value, nullptr),
               "clGetEventProfilingInfo");
  return value;
}

} // namespace ompspirv::opencl
