// omp_target_memcpy and its kin.
#include "host/api/Routine.h"
#include "host/launch/WorkStream.h"
#include "host/tracing/Profile.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <functional>
#include <optional>

using namespace ompspirv;

namespace {

/// Copies runs of bytes from one block to another, each on any device or the host.
class Copier {
public:
  Copier(const Target &to, const Target &from) : to(to), from(from) {
    if (OffloadDevice *device = to.device != nullptr ? to.device : from.device)
      stream.emplace(*device);
  }

  /// Runs come in rising order.
  void add(Address destination, Address source, uint64_t size) {
    if (to.device != nullptr && from.isHost())
      pieces.push_back({destination, pointerTo(source), size});
    else if (from.device != nullptr && to.isHost())
      pieces.push_back({source, pointerTo(destination), size});
    else if (to.device != nullptr && to.device == from.device)
      copyWithinDevice(destination, source, size);
    else if (to.device == nullptr && from.device == nullptr)
      copyWithoutOurDevices(destination, source, size);
    else
      copyThroughHost(destination, source, size);
    if (pieces.size() == maxPieces)
      startPieces();
  }

  void finish() {
    startPieces();
    if (stream)
      stream->wait();
  }

private:
  static constexpr size_t maxPieces = 16384;
  static constexpr uint64_t maxBounceBytes = 16 << 20;

  void startPieces() {
    if (!stream)
      return;
    if (to.isHost())
      stream->readPieces(pieces);
    else
      stream->writePieces(pieces, false);
    pieces.clear();
  }

  void copyWithinDevice(Address destination, Address source, uint64_t size) {
    // Drivers refuse a copy onto itself.
    if (destination != source)
      stream->copy(destination, source, size);
  }

  void copyWithoutOurDevices(Address destination, Address source, uint64_t size) const {
    if (to.isHost() && from.isHost()) {
      std::memmove(pointerTo(destination), pointerTo(source), size);
      return;
    }
    const auto number = [](const Target &target) {
      return target.isHost() ? stock::deviceCount() : target.stockNumber;
    };
    if (OMP_SPIRV_STOCK(omp_target_memcpy)(pointerTo(destination), pointerTo(source), size, 0, 0,
                                           number(to), number(from)) != routineSuccess)
      throw Error("LLVM's libomptarget could not copy ", size, " bytes");
  }

  void copyThroughHost(Address destination, Address source, uint64_t size) {
    const Target host;
    bounce.resize(std::min(size, maxBounceBytes));
    Copier fetch(host, from);
    Copier store(to, host);
    for (uint64_t done = 0; done < size; done += bounce.size()) {
      const uint64_t part = std::min<uint64_t>(size - done, bounce.size());
      fetch.add(addressOf(bounce.data()), source + done, part);
      fetch.finish();
      store.add(destination + done, addressOf(bounce.data()), part);
      store.finish();
    }
  }

  const Target &to;
  const Target &from;
  std::optional<WorkStream> stream;
  std::vector<Piece> pieces;
  std::vector<char> bounce;
};

/// False if the work is deferred and comes after the drivers' end; see `Runtime::abandon`.
bool isInTime(bool deferred) {
  if (!Runtime::get().isTooLate())
    return true;
  Runtime::abandon(deferred);
  return false;
}

/// A box of elements within two arrays. A plain copy is one with no dimensions.
struct CopyRequest {
  struct Dimension {
    uint64_t count;
    uint64_t destinationStride;
    uint64_t sourceStride;
  };

  const char *routine;
  int destinationDevice;
  int sourceDevice;
  Address destination;
  Address source;
  uint64_t runBytes;
  std::vector<Dimension> dimensions; ///< Innermost first.

  void run(bool deferred) const {
    const Target to = routineTarget(routine, destinationDevice);
    const Target from = routineTarget(routine, sourceDevice);
    uint64_t runs = 1;
    for (const Dimension &dimension : dimensions)
      runs *= dimension.count;
    if (runs * runBytes == 0 || !isInTime(deferred))
      return;

    std::optional<ompt::DataOperation> event;
    if (const OffloadDevice *device = to.device != nullptr ? to.device : from.device) {
      event.emplace(to.isHost() ? ompt::Operation::FromDevice : ompt::Operation::ToDevice,
                    pointerTo(source), sourceDevice, pointerTo(destination), destinationDevice,
                    runs * runBytes);
      if (wants(Info::Copies))
        inform(device->number, routine, " copies ", runs * runBytes, " bytes from ",
               hexadecimal(source), " on device ", sourceDevice, " to ", hexadecimal(destination),
               " on device ", destinationDevice);
    }
    const profile::HostSpan span(routine);
    Copier copier(to, from);
    for (uint64_t index = 0; index < runs; ++index) {
      Address runDestination = destination;
      Address runSource = source;
      uint64_t rest = index;
      for (const Dimension &dimension : dimensions) {
        runDestination += rest % dimension.count * dimension.destinationStride;
        runSource += rest % dimension.count * dimension.sourceStride;
        rest /= dimension.count;
      }
      copier.add(runDestination, runSource, runBytes);
    }
    copier.finish();
  }
};

CopyRequest plainCopy(const char *routine, void *destination, const void *source, size_t size,
                      size_t destinationOffset, size_t sourceOffset, int destinationDevice,
                      int sourceDevice) {
  if (size != 0 && (destination == nullptr || source == nullptr))
    throw Error("it was given a null pointer");
  return {routine,
          destinationDevice,
          sourceDevice,
          addressOf(destination) + destinationOffset,
          addressOf(source) + sourceOffset,
          size};
}

struct Box {
  size_t elementSize;
  int rank;
  const size_t *volume;
  const size_t *destinationOffsets;
  const size_t *sourceOffsets;
  const size_t *destinationSizes;
  const size_t *sourceSizes;
};

CopyRequest boxCopy(const char *routine, void *destination, const void *source, const Box &box,
                    int destinationDevice, int sourceDevice) {
  if (box.elementSize == 0 || box.rank < 1 || box.volume == nullptr ||
      box.destinationOffsets == nullptr || box.sourceOffsets == nullptr ||
      box.destinationSizes == nullptr || box.sourceSizes == nullptr)
    throw Error("it needs an element size, at least one dimension, and all five arrays");
  CopyRequest copy = plainCopy(routine, destination, source, box.elementSize, 0, 0,
                               destinationDevice, sourceDevice);
  uint64_t destinationStride = box.elementSize;
  uint64_t sourceStride = box.elementSize;
  for (int axis = box.rank - 1; axis >= 0; --axis) {
    copy.destination += box.destinationOffsets[axis] * destinationStride;
    copy.source += box.sourceOffsets[axis] * sourceStride;
    if (copy.dimensions.empty() && destinationStride == copy.runBytes &&
        sourceStride == copy.runBytes)
      copy.runBytes *= box.volume[axis];
    else
      copy.dimensions.push_back({box.volume[axis], destinationStride, sourceStride});
    destinationStride *= box.destinationSizes[axis];
    sourceStride *= box.sourceSizes[axis];
  }
  return copy;
}

void fill(const char *routine, void *block, int value, size_t size, int device, bool deferred) {
  const Target target = routineTarget(routine, device);
  if (size == 0 || block == nullptr || !isInTime(deferred))
    return;
  if (target.isHost()) {
    std::memset(block, value, size);
  } else if (target.isStock()) {
    OMP_SPIRV_STOCK(omp_target_memset)(block, value, size, target.stockNumber);
  } else {
    WorkStream stream(*target.device);
    stream.fill(addressOf(block), static_cast<uint8_t>(value), size);
    stream.wait();
  }
}

/// Runs `work` as a target task. Its caller has returned by then, so a failure stops the program.
void defer(const char *routine, std::function<void()> work, int dependenceCount,
           const omp_depend_t *dependenceObjects) {
  struct Job {
    const char *routine;
    std::function<void()> work;
  };
  const auto run = [](int32_t /*thread*/, LibompTask *task) {
    const std::unique_ptr<Job> job(*static_cast<Job **>(task->shareds));
    try {
      job->work();
    } catch (const std::exception &error) {
      stop(concat(job->routine, ": ", error.what()));
    }
    return 0;
  };
  std::vector<LibompDependence> dependences;
  for (const omp_depend_t object : std::span(dependenceObjects, std::max(dependenceCount, 0))) {
    const auto *first = static_cast<const LibompDependence *>(object);
    dependences.insert(dependences.end(), first, first + first[-1].address);
  }

  const int32_t thread = __kmpc_global_thread_num(nullptr);
  LibompTask *task = __kmpc_omp_target_task_alloc(nullptr, thread, 0, sizeof(LibompTask),
                                                  sizeof(Job *), run, defaultDevice);
  *static_cast<Job **>(task->shareds) = new Job{routine, std::move(work)};
  __kmpc_omp_task_with_deps(nullptr, thread, task, static_cast<int32_t>(dependences.size()),
                            dependences.data(), 0, nullptr);
}

int runNow(const CopyRequest &copy) {
  copy.run(false);
  return routineSuccess;
}

int runLater(const CopyRequest &copy, int dependenceCount, const omp_depend_t *dependences) {
  defer(copy.routine, [copy] { copy.run(true); }, dependenceCount, dependences);
  return routineSuccess;
}

} // namespace

OMP_SPIRV_EXPORT int omp_target_memcpy(void *destination, const void *source, size_t size,
                                       size_t destinationOffset, size_t sourceOffset,
                                       int destinationDevice, int sourceDevice) {
  const char *routine = __func__;
  ompt::setCaller(__builtin_return_address(0));
  return orFailWith(routineFailure, routine, [&] {
    return runNow(plainCopy(routine, destination, source, size, destinationOffset, sourceOffset,
                            destinationDevice, sourceDevice));
  });
}

OMP_SPIRV_EXPORT int omp_target_memcpy_async(void *destination, const void *source, size_t size,
                                             size_t destinationOffset, size_t sourceOffset,
                                             int destinationDevice, int sourceDevice,
                                             int dependenceCount, omp_depend_t *dependences) {
  const char *routine = __func__;
  return orFailWith(routineFailure, routine, [&] {
    return runLater(plainCopy(routine, destination, source, size, destinationOffset, sourceOffset,
                              destinationDevice, sourceDevice),
                    dependenceCount, dependences);
  });
}

OMP_SPIRV_EXPORT int
omp_target_memcpy_rect(void *destination, const void *source, size_t elementSize, int rank,
                       const size_t *volume, const size_t *destinationOffsets,
                       const size_t *sourceOffsets, const size_t *destinationSizes,
                       const size_t *sourceSizes, int destinationDevice, int sourceDevice) {
  // Two null pointers ask how many dimensions are supported.
  if (destination == nullptr && source == nullptr)
    return INT_MAX;
  const char *routine = __func__;
  const Box box{elementSize,      rank,       volume, destinationOffsets, sourceOffsets,
                destinationSizes, sourceSizes};
  ompt::setCaller(__builtin_return_address(0));
  return orFailWith(routineFailure, routine, [&] {
    return runNow(boxCopy(routine, destination, source, box, destinationDevice, sourceDevice));
  });
}

OMP_SPIRV_EXPORT int
omp_target_memcpy_rect_async(void *destination, const void *source, size_t elementSize, int rank,
                             const size_t *volume, const size_t *destinationOffsets,
                             const size_t *sourceOffsets, const size_t *destinationSizes,
                             const size_t *sourceSizes, int destinationDevice, int sourceDevice,
                             int dependenceCount, omp_depend_t *dependences) {
  if (destination == nullptr && source == nullptr)
    return INT_MAX;
  const char *routine = __func__;
  const Box box{elementSize,      rank,       volume, destinationOffsets, sourceOffsets,
                destinationSizes, sourceSizes};
  return orFailWith(routineFailure, routine, [&] {
    return runLater(boxCopy(routine, destination, source, box, destinationDevice, sourceDevice),
                    dependenceCount, dependences);
  });
}

OMP_SPIRV_EXPORT void *omp_target_memset(void *block, int value, size_t size, int device) {
  const char *routine = __func__;
  orStop([&] { fill(routine, block, value, size, device, false); });
  return block;
}

OMP_SPIRV_EXPORT void *omp_target_memset_async(void *block, int value, size_t size, int device,
                                               int dependenceCount, omp_depend_t *dependences) {
  const char *routine = __func__;
  orStop([&] {
    defer(
        routine, [=] { fill(routine, block, value, size, device, true); }, dependenceCount,
        dependences);
  });
  return block;
}
