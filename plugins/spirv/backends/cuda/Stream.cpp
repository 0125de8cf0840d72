#include "backends/cuda/Stream.h"

#include "backends/cuda/Event.h"
#include "backends/cuda/Graph.h"
#include "backends/cuda/Program.h"
#include "core/Arithmetic.h"

namespace ompspirv::cuda {

CudaStream::CudaStream(const CudaTarget &target, bool timed)
    : target(target), api(target.api), timed(timed) {
  const CurrentContext current(target);
  target.check(api.cuStreamCreate(&stream, nonBlockingStream), "cuStreamCreate");
}

void CudaStream::copy(void *to, const void *from, uint64_t size, Direction /*direction*/) {
  const CurrentContext current(target);
  target.check(api.cuMemcpyAsync(to, from, size, stream), "cuMemcpyAsync");
}

void CudaStream::fill(void *to, uint8_t byte, uint64_t size) {
  const CurrentContext current(target);
  target.check(api.cuMemsetD8Async(to, byte, size, stream), "cuMemsetD8Async");
}

void CudaStream::launch(DriverProgram &program, const Grid &grid,
                        std::span<const uint64_t> arguments) {
  const CurrentContext current(target);
  const KernelNodeParameters launch =
      static_cast<CudaProgram &>(program).describeLaunch(grid, arguments, argumentAddresses);
  target.check(api.cuLaunchKernel(launch.function, launch.groups[0], 1, 1, launch.groupSize[0], 1,
                                  1, launch.sharedBytes, stream, launch.arguments, nullptr),
               "cuLaunchKernel");
}

bool CudaStream::launchBatch(std::span<const Launch> batch) {
  const CurrentContext current(target);
  return target.graph->launch(batch, stream);
}

void CudaStream::wait() {
  const CurrentContext current(target);
  target.check(api.cuStreamSynchronize(stream), "cuStreamSynchronize");
}

std::shared_ptr<DriverEvent> CudaStream::record() {
  const CurrentContext current(target);
  auto event = std::make_shared<CudaEvent>(target, timed);
  target.check(api.cuEventRecord(event->handle(), stream), "cuEventRecord");
  return event;
}

void CudaStream::follow(const std::shared_ptr<DriverEvent> &event) {
  const CurrentContext current(target);
  target.check(api.cuStreamWaitEvent(stream, static_cast<CudaEvent &>(*event).handle(), 0),
               "cuStreamWaitEvent");
}

tgt_rtl_native_handles CudaStream::nativeHandles() {
  return {nullptr, pointerTo(target.device), target.context, stream};
}

} // namespace ompspirv::cuda
