#include "backends/cuda/Event.h"

#include <algorithm>

namespace ompspirv::cuda {

CudaEvent::CudaEvent(const CudaTarget &target, bool timed) : target(target) {
  target.check(target.api.cuEventCreate(&event, timed ? 0 : eventWithoutTiming), "cuEventCreate");
}

CudaEvent::~CudaEvent() {
  // If the event is still pending, the driver frees it once it is done.
  target.release("cuEventDestroy", [&] { return target.api.cuEventDestroy(event); });
}

bool CudaEvent::isDone() {
  const CurrentContext current(target);
  const Result code = target.api.cuEventQuery(event);
  if (code != notReady)
    target.check(code, "cuEventQuery");
  return code == success;
}

void CudaEvent::wait() {
  const CurrentContext current(target);
  target.check(target.api.cuEventSynchronize(event), "cuEventSynchronize");
}

uint64_t CudaEvent::nanosecondsSince(DriverEvent &earlier) {
  const CurrentContext current(target);
  float milliseconds = 0;
  target.check(
      target.api.cuEventElapsedTime(&milliseconds, static_cast<CudaEvent &>(earlier).event, event),
      "cuEventElapsedTime");
  return static_cast<uint64_t>(std::max(milliseconds, 0.0F) * 1e6);
}

} // namespace ompspirv::cuda
