// Launches, and questions about kernels.
#include "host/devices/Runtime.h"
#include "host/hip/Modules.h"
#include "host/hip/Stream.h"
#include "host/sanitizer/Sanitizer.h"
#include "host/tracing/Profile.h"
#include "host/tracing/Report.h"
#include "omp-spirv/Primitives.h"

#include <cstring>
#include <memory_resource>

using namespace ompspirv;
using namespace ompspirv::hip;

namespace {

struct Configuration {
  dim3 blocks;
  dim3 threads;
  size_t sharedBytes;
  hipStream_t stream;
};

/// A stack, since working out one launch's arguments may make another.
thread_local std::array<Configuration, 16> configurations;
thread_local size_t configurationCount = 0;

void check(const Configuration &asked, const tgt_rtl_kernel_info &kernel) {
  const auto isWithin = [](dim3 size, uint64_t most) {
    const uint64_t plane = uint64_t{size.x} * size.y;
    return plane != 0 && size.z != 0 && plane <= most && plane * size.z <= most;
  };
  require(isWithin(asked.blocks, INT32_MAX) && isWithin(asked.threads, maxTeamThreads),
          hipErrorInvalidConfiguration);
  require(isWithin(asked.threads, kernel.max_threads), hipErrorLaunchOutOfResources);
  require(asked.sharedBytes <= kernel.max_dynamic_team_bytes);
}

void launch(Stream &stream, const Kernel &kernel, const Configuration &asked,
            std::span<const uint64_t> words) {
  OffloadDevice &device = stream.device.offload;
  tgt_rtl_launch request{.arguments = words.data(),
                         .argument_count = static_cast<uint32_t>(words.size()),
                         .teams = {asked.blocks.x, asked.blocks.y, asked.blocks.z},
                         .threads = {asked.threads.x, asked.threads.y, asked.threads.z},
                         .dynamic_team_bytes = static_cast<uint32_t>(asked.sharedBytes),
                         .device_number = device.number,
                         .device_count = Runtime::withoutDevices().ownDeviceCount()};
  stream.issue([&](tgt_rtl_queue *queue) {
    if (!sanitizer::isActive())
      return device.plugin.launch_kernel(queue, kernel.handle, &request);
    if (const auto failure =
            sanitizer::launch(device, queue, {kernel.name, kernel.image, kernel.handle}, request))
      stream.failAtWait(*failure);
    return 0;
  });
  if (profile::active)
    profile::recordKernel(device, kernel.handle, kernel.name, request, stream.lastTiming());
  if (wants(Info::Launches))
    inform(device.number, "launching kernel ", describeKernel(kernel.name), " with ",
           request.granted_teams, " blocks of ", request.granted_threads, " threads on ",
           device.info.name);
}

int residentBlocks(const Device &device, const tgt_rtl_kernel_info &kernel, uint32_t threads,
                   size_t sharedBytes) {
  constexpr uint64_t mostBlocks = 32;
  if (threads > kernel.max_threads || sharedBytes > kernel.max_dynamic_team_bytes)
    return 0;
  const uint64_t byThreads = kernel.resident_threads / (threads + -threads % maxLanes);
  const uint64_t byMemory = device.offload.info.local_memory_bytes /
                            std::max<uint64_t>(kernel.static_team_bytes + sharedBytes, 1);
  return static_cast<int>(std::clamp<uint64_t>(std::min(byThreads, byMemory), 1, mostBlocks));
}

/// Drivers decide such things by themselves.
hipError_t takeHint(const void *kernel) {
  return attempt([&] { findKernel(Device::current(), kernel); });
}

} // namespace

hipError_t __hipPushCallConfiguration(dim3 blocks, dim3 threads, size_t sharedBytes,
                                      hipStream_t stream) {
  // An exception in an argument leaves its entry behind, so the oldest ones are written over.
  configurations[configurationCount++ % configurations.size()] = {blocks, threads, sharedBytes,
                                                                  stream};
  return hipSuccess;
}

OMP_SPIRV_EXPORT hipError_t __hipPopCallConfiguration(dim3 *blocks, dim3 *threads,
                                                      size_t *sharedBytes, hipStream_t *stream) {
  const Configuration top = configurationCount != 0
                                ? configurations[--configurationCount % configurations.size()]
                                : Configuration{0, 0};
  *blocks = top.blocks;
  *threads = top.threads;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return hipSuccess;
}

hipError_t hipLaunchKernel(const void *kernel, dim3 blocks, dim3 threads, void **arguments,
                           size_t sharedBytes, hipStream_t stream) {
  return attempt([&] {
    const std::shared_ptr<Stream> on = Stream::find(stream);
    const Kernel found = findKernel(on->device, kernel);
    const Configuration asked{blocks, threads, sharedBytes};
    check(asked, found.info);
    require(arguments != nullptr || found.info.parameter_count == 0);

    std::array<char, 1024> room;
    std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
    std::pmr::vector<uint64_t> words(&memory);
    words.reserve(found.info.parameter_count);
    for (uint32_t index = 0; index < found.info.parameter_count; ++index) {
      const uint32_t bytes = found.info.parameter_bytes[index];
      const size_t first = words.size();
      words.resize(first + (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t));
      std::memcpy(words.data() + first, arguments[index], bytes);
    }
    if (on->capture)
      on->runOrCapture(
          [kernel, asked, kept = std::vector(words.begin(), words.end())](Stream &later) {
            launch(later, findKernel(later.device, kernel), asked, kept);
          });
    else
      launch(*on, found, asked, words);
  });
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel) {
  return attempt([&] {
    const tgt_rtl_kernel_info info = findKernel(Device::current(), kernel).info;
    result(attributes) = {.sharedSizeBytes = info.static_team_bytes,
                          .maxThreadsPerBlock = static_cast<int>(info.max_threads),
                          .maxDynamicSharedSizeBytes =
                              static_cast<int>(info.max_dynamic_team_bytes)};
  });
}

hipError_t hipFuncSetAttribute(const void *kernel, hipFuncAttribute attribute, int value) {
  return attempt([&] {
    const uint64_t most = findKernel(Device::current(), kernel).info.max_dynamic_team_bytes;
    require(attribute == hipFuncAttributePreferredSharedMemoryCarveout ||
            (attribute == hipFuncAttributeMaxDynamicSharedMemorySize &&
             static_cast<uint64_t>(value) <= most));
  });
}

hipError_t hipFuncSetCacheConfig(const void *kernel, hipFuncCache_t /*preference*/) {
  return takeHint(kernel);
}

hipError_t hipFuncSetSharedMemConfig(const void *kernel, hipSharedMemConfig /*preference*/) {
  return takeHint(kernel);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                        int threads, size_t sharedBytes) {
  return attempt([&] {
    require(threads > 0);
    Device &device = Device::current();
    result(blocks) = residentBlocks(device, findKernel(device, kernel).info, threads, sharedBytes);
  });
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *blocks, int *threads, const void *kernel,
                                             size_t sharedBytes, int threadLimit) {
  return attempt([&] {
    Device &device = Device::current();
    const tgt_rtl_kernel_info info = findKernel(device, kernel).info;
    const auto most = static_cast<int>(info.max_threads);
    int best = 0;
    int bestBlocks = 0;
    // The largest size among those that keep the most threads in flight.
    for (int size = threadLimit > 0 ? std::min(threadLimit, most) : most; size > 0;
         size -= 1 + (size - 1) % static_cast<int>(maxLanes))
      if (const int count = residentBlocks(device, info, size, sharedBytes);
          count * size > bestBlocks * best) {
        best = size;
        bestBlocks = count;
      }
    result(threads) = best;
    result(blocks) = bestBlocks * static_cast<int>(device.offload.info.compute_units);
  });
}
