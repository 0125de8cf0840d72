#pragma once

#include "omp-spirv/Image.h"
#include "omp-spirv/rtl.h"

#include <cstdint>

namespace ompspirv {

/// What the device, the built kernel and the settings allow.
struct GeometryLimits {
  uint32_t computeUnits = 1;
  uint32_t maxGroupSize = 1;
  uint64_t maxWorkItems = UINT64_MAX;
  uint32_t subGroupSize = 1;
  uint32_t residentThreads = 1; ///< On one compute unit.
  uint64_t localMemoryBytes = 0;
  uint64_t memoryBytes = 0;
  uint64_t stackBytes = 0;     ///< A thread; 0 if the kernel has no stacks.
  uint32_t defaultTeams = 0;   ///< OMP_NUM_TEAMS, or 0.
  uint32_t defaultThreads = 0; ///< OMP_TEAMS_THREAD_LIMIT, or 0.
  bool reducesAcrossTeams = false;
};

/// The scratch memory of one group. Each size is a multiple of `scratchAlignment`.
struct GroupScratch {
  uint64_t reductionRecord = 0;
  uint64_t teamArea = 0;
  uint64_t threadAreas = 0;
  uint64_t stacks = 0;

  [[nodiscard]] uint64_t total() const;
};

struct Geometry {
  uint32_t teams = 1;
  uint32_t threads = 1;
  uint32_t threadLimit = 1;
  uint32_t groups = 1;
  uint32_t groupSize = 1;
  /// Above `groups` if one launch cannot have a thread for each iteration, and it takes several.
  uint64_t groupsInAll = 1;
  uint64_t localBytes = 0;
  GroupScratch scratch;
  bool isBrief = false; ///< One core runs it in a few microseconds.
};

/// Throws `Error` if the launch cannot run on the device.
Geometry chooseGeometry(const Kernel &kernel, const Variant &variant, const tgt_rtl_launch &launch,
                        const GeometryLimits &limits);

/// The largest team that the variant can have.
[[nodiscard]] uint32_t mostThreads(const Variant &variant, const GeometryLimits &limits);

} // namespace ompspirv
