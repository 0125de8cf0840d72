// How a kernel runs in one shape. A strategy is one way to run its teams, or the threads of one of
// its regions. Each is a file in strategies/, and PlanRegions.cpp takes the first that applies.
#pragma once

#include "omp-spirv/Image.h"
#include "support/Calls.h"

namespace ompspirv {

struct Unit;

/// Why a strategy does not apply, in words for the user that can follow "because".
using Objection = std::optional<std::string>;

/// How the serial part of each team runs.
struct TeamStrategy {
  Shape shape;
  StringLiteral words;
  /// An empty objection rules the strategy out without troubling the user.
  Objection (*object)(Unit &) = nullptr;
  /// Before memory is placed.
  void (*prepare)(Unit &) = nullptr;
  /// Memory has been placed. The forks stay, and every work-item of a group must reach each.
  void (*carryOut)(Unit &) = nullptr;
};

/// How the threads of one region run.
struct RegionStrategy {
  Shape shape;
  StringLiteral words;
  Objection (*object)(const Unit &, CallInst &fork);
  /// At the builder, which stands before the fork. The caller removes the fork.
  void (*carryOut)(Unit &, IRBuilderBase &, CallInst &fork);
  /// One thread runs all the team's iterations, one after another.
  bool isOneLoop = false;
};

// Each list has the fastest first, and for each shape ends with one that always applies.
// clang-format off
#define OMP_SPIRV_TEAM_STRATEGIES(X) \
  X(spreadOverCores) \
  X(serialPartWithCrew) \
  X(teamInOneWorkItem) \
  X(simdOnLanes) \
  X(teamPerWorkItem) \
  X(teamOfLanes) \
  X(spreadOverGroups) \
  X(repeatedSerialPart) \
  X(firstWorkItemAlone) \
  X(firstWorkItemLeads)

#define OMP_SPIRV_REGION_STRATEGIES(X) \
  X(loopInGang) \
  X(plainLoop) \
  X(threadsInGangs) \
  X(threadsInTurn) \
  X(resumedInTurn) \
  X(loopOnLanes) \
  X(sharedLoop) \
  X(wholeGroup) \
  X(partOfGroup) \
  X(wholeGroupIfFull) \
  X(resumedTogether)
// clang-format on

namespace strategy {
#define OMP_SPIRV_DECLARE(name) extern const TeamStrategy name;
OMP_SPIRV_TEAM_STRATEGIES(OMP_SPIRV_DECLARE)
#undef OMP_SPIRV_DECLARE
#define OMP_SPIRV_DECLARE(name) extern const RegionStrategy name;
OMP_SPIRV_REGION_STRATEGIES(OMP_SPIRV_DECLARE)
#undef OMP_SPIRV_DECLARE
} // namespace strategy

template <class Strategy>
struct Choice {
  const Strategy *strategy = nullptr;
  /// Why nothing faster applied.
  SmallVector<std::string> reasons;
};

/// A loop of the serial part whose iterations the lanes share, as they do a fork's.
struct LaneLoop {
  Instruction *start; ///< All lanes pass it just before the loop.
  SmallVector<Instruction *> accesses;
};

struct Plan {
  [[nodiscard]] bool has(const RegionStrategy &wanted) const {
    return is_contained(map_range(regions, std::mem_fn(&Choice<RegionStrategy>::strategy)),
                        &wanted);
  }
  [[nodiscard]] bool hasGangs() const {
    return has(strategy::loopInGang) || has(strategy::threadsInGangs);
  }

  Choice<TeamStrategy> teams;
  /// In the order of `Unit::forks`.
  SmallVector<Choice<RegionStrategy>> regions;
  /// Where a group holds several teams: how many work-items make one, as the entry point computes
  /// it.
  Value *lanes = nullptr;
  /// The values that it is likely to have, the likeliest first.
  SmallVector<uint32_t, 2> usualLanes;
  /// Of the regions that run on those lanes: each is 0 if its region may use them all.
  SmallVector<Value *, 2> threadLimits;
  uint32_t mostTeamsInGroup = 1;
  SmallVector<LaneLoop, 0> laneLoops;
  /// What became of the loops in the CPU shape, for the user.
  SmallVector<std::string> vectors;
};

/// Thrown where a region shuffles or votes and cannot run in gangs. The kernel must then be made
/// again, with `Warps::InMemory`.
struct WarpsNeedMemory : Error {
  WarpsNeedMemory() : Error("internal error: a region that shuffles cannot run in gangs") {}
};

/// The text of --report.
std::string describePlan(const Unit &unit);
/// Fills in the variant's `plan` and `missedPlan`.
void summarisePlan(Unit &unit);

} // namespace ompspirv
