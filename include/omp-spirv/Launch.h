// What the plugin hands a kernel at launch. Executables store these numbers and layouts, so they
// only ever grow. Freestanding: the device runtime includes this file.
//
// The parameters of a kernel's entry point are, in order:
//  1. the words of its arguments, each a 64-bit integer (pointers too, since a mapped base may lie
//     outside its allocation); or, above `maxDirectArguments`, the address of an array of them;
//  2. one 64-bit integer for each `LaunchField` that its variant lists;
//  3. a pointer to local memory, if its variant has `usesLocalMemory`.
// The grid has one dimension. A group is `Threads` work-items in the GPU shape and one in the CPU
// shape. A variant with `loopsOverTeams` takes any number of groups from 1 to `Teams`; any other
// needs exactly `Teams` groups.
#pragma once

#include <stdint.h>

namespace ompspirv {

/// In an image of format 1, every kernel's entry point has this name.
inline constexpr const char *formatOneEntryPoint = "omp_spirv_kernel";
inline constexpr uint32_t maxDirectArguments = 96;

/// Kernels without arguments that run once, in one team, after an image is loaded and before it is
/// unloaded. An image has them only if it has device constructors or destructors.
inline constexpr const char *constructorKernel = "__omp_spirv_construct";
inline constexpr const char *destructorKernel = "__omp_spirv_destruct";

/// For an `indirect` entry NAME, the image also has the 8-byte symbol NAME + this suffix. The host
/// stores the function's host address there, so that the device can call through such a pointer.
inline constexpr const char *hostAddressSuffix = ".host";

/// Every buffer below starts on such a boundary, and every stride is a multiple of it.
inline constexpr uint64_t scratchAlignment = 64;

/// A kernel that lists `ReductionCounters` runs in at most this many groups.
inline constexpr uint32_t maxReductionGroups = 4096;
inline constexpr uint64_t reductionCounterBytes = 4096;

/// A kernel lists only the fields that it reads, so the plugin creates a buffer on first need.
/// "Scratch" buffers belong to one launch at a time and may hold anything when it starts.
enum class LaunchField : uint32_t {
  Teams = 0,
  Threads = 1,      ///< The largest team that a parallel region can get.
  ThreadLimit = 2,  ///< What omp_get_thread_limit reports. At least `Threads`.
  DeviceNumber = 3, ///< In OpenMP's numbering.
  DeviceCount = 4,  ///< Likewise.
  Globals = 5,      ///< The image's buffer of globals on this device.
  Heap = 6,         ///< One a device, for all images. Its first `heapHeaderBytes` start as zeros.
  HeapBytes = 7,    ///< At most `maxHeapBytes`.
  Messages = 8,     ///< A `MessageBuffer` (Messages.h), read and reset after the kernel.
  MessageBytes = 9, ///< Its size, header included.
  Clock = 10,       ///< The address of a `ClockWords`.
  ReductionCounters = 11, ///< `reductionCounterBytes` of zeros, which a kernel that ends restores.
  ReductionRecords = 12,  ///< Scratch: groups x the variant's `reductionRecordBytes`.
  TeamAreas = 13,         ///< Scratch: groups x `TeamAreaBytes`.
  TeamAreaBytes = 14,     ///< The variant's `teamAreaBytes`, plus `DynamicTeamBytes` if CPU shape.
  ThreadAreas = 15,       ///< Scratch: groups x `Threads` x the variant's `threadAreaBytes`.
  Stacks = 16,            ///< Scratch: groups x (`Threads` + 1) x `StackBytes`.
  StackBytes = 17,        ///< For recursion and variable-length arrays; the plugin's choice.
  DynamicTeamBytes = 18,  ///< In the GPU shape they follow the variant's `localBytes`.
  // An ompx_bare launch is flattened: `Teams` and `Threads` are products, with x varying fastest.
  TeamsY = 19,
  TeamsZ = 20,
  ThreadsY = 21,
  ThreadsZ = 22,
  ComputeUnits = 23,
  Cancellation = 24,   ///< 1 if the host has OMP_CANCELLATION on.
  DefaultTeams = 25,   ///< OMP_NUM_TEAMS, or 0.
  DefaultThreads = 26, ///< OMP_TEAMS_THREAD_LIMIT, or 0.
  // For a kernel that forms its own teams.
  TripCount = 27,    ///< Of the loop that teams share; 0 if the host does not know it.
  TeamsAsked = 28,   ///< By a clause or the environment; else 0.
  ThreadsAsked = 29, ///< Likewise.
  /// For a variant with `iterations`: how many groups ran in earlier launches of the same loop.
  EarlierGroups = 30,
  // The first two extents of an ompx_bare launch, each as a `TeamsDivisor` or `ThreadsDivisor`.
  TeamsXDivisor = 31,
  TeamsYDivisor = 32,
  ThreadsXDivisor = 33,
  ThreadsYDivisor = 34,
};
inline constexpr uint32_t launchFieldCount = 35;

/// A number with its reciprocal. A GPU divides so slowly that a short kernel would spend most of
/// its time on working out its coordinates. This is exact for numbers of up to that many bits.
template <uint32_t Bits>
struct Divisor {
  explicit Divisor(uint32_t value)
      : value(value),
        reciprocal(static_cast<uint32_t>(((uint64_t{1} << shift()) + value - 1) / value)) {}

  [[nodiscard]] uint32_t shift() const {
    return Bits <= 10 ? 2 * Bits : Bits + 31 - __builtin_clz(2 * value - 1);
  }
  [[nodiscard]] uint32_t divide(uint32_t number) const {
    return Bits <= 10 ? number * reciprocal >> shift()
                      : static_cast<uint32_t>(uint64_t{number} * reciprocal >> shift());
  }

  uint32_t value;
  uint32_t reciprocal;
};
using TeamsDivisor = Divisor<31>;
using ThreadsDivisor = Divisor<10>;

/// A variant that imports this function is for Intel's GPUs alone. Their recent compilers define it
/// as OpReadClockKHR, an instruction that the older ones refuse.
inline constexpr const char *intelCycleCounter = "_Z23intel_get_cycle_counterv";

/// What a variant with `needsWarps` needs of a device: sub-groups of 32 whose lanes each make
/// progress, barriers that do not wait for a work-item that has ended, and large private arrays.
inline constexpr const char *warpsFeature = "warps";

struct ClockWords {
  uint64_t now;              ///< Nanoseconds, which the host advances while the kernel runs.
  uint64_t launched;         ///< What `now` was at some moment before the kernel started.
  uint64_t cyclePicoseconds; ///< At the device's highest speed.
};

inline constexpr uint64_t heapHeaderBytes = 4096;
inline constexpr uint64_t maxHeapBytes = uint64_t{64} << 30;

} // namespace ompspirv
