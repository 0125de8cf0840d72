// How many teams and threads a launch gets. Kernels are right for any choice, so everything here
// but the clauses is a matter of speed.
#include "kernels/Geometry.h"

#include "common/Error.h"
#include "core/Arithmetic.h"

#include <algorithm>
#include <bit>

namespace ompspirv {
namespace {

constexpr uint32_t gpuThreads = 256;
constexpr uint32_t gpuThreadsAmongTeams = 128;
constexpr uint32_t gpuGroupsPerUnit = 32;
constexpr uint32_t cpuThreadsWithoutLoop = 8;
constexpr uint32_t cpuMaxThreads = 1024;
/// More than one, so that a core that starts late or runs slowly delays the others little.
constexpr uint32_t cpuGroupsPerUnit = 4;

constexpr uint64_t maxTeams = INT32_MAX;
constexpr uint64_t scratchBudget = mebibytes(32);

uint64_t product(const uint32_t (&sizes)[3]) {
  return saturatingProduct(uint64_t{std::max(sizes[0], 1U)} * std::max(sizes[1], 1U),
                           std::max(sizes[2], 1U));
}

uint32_t fastestThreads(const Kernel &kernel, const Variant &variant) {
  if (variant.shape == Shape::Gpu)
    return kernel.distribution == Distribution::AmongTeams ? gpuThreadsAmongTeams : gpuThreads;
  return kernel.distribution == Distribution::None ? cpuThreadsWithoutLoop : 1;
}

uint32_t defaultThreads(const Kernel &kernel, const Variant &variant) {
  return variant.preferredThreads != 0 ? variant.preferredThreads : fastestThreads(kernel, variant);
}

/// A short loop runs in small groups, so that every compute unit gets one.
uint32_t threadsThatSpread(const tgt_rtl_launch &launch, const GeometryLimits &limits) {
  if (launch.trip_count == 0 || limits.reducesAcrossTeams || launch.teams[0] != 0)
    return gpuThreads;
  const uint64_t each = divideRoundingUp(launch.trip_count, limits.computeUnits);
  return static_cast<uint32_t>(roundUp(std::min<uint64_t>(each, gpuThreads), limits.subGroupSize));
}

void chooseThreads(Geometry &geometry, const Kernel &kernel, const Variant &variant,
                   const tgt_rtl_launch &launch, const GeometryLimits &limits) {
  const bool gpuShape = variant.shape == Shape::Gpu;
  const uint32_t most = mostThreads(variant, limits);
  uint32_t asked = launch.threads[0] != 0 ? launch.threads[0] : limits.defaultThreads;
  if (kernel.bare) {
    if (product(launch.threads) > most)
      throw Error("it asks for ", product(launch.threads), " threads a team, and can have at most ",
                  most, ". Lower its thread_limit");
    asked = static_cast<uint32_t>(product(launch.threads));
  }
  uint32_t wanted = asked != 0 ? asked : defaultThreads(kernel, variant);
  if (variant.freeGeometry && !kernel.bare)
    wanted = std::min({wanted, fastestThreads(kernel, variant), threadsThatSpread(launch, limits)});
  geometry.threads = std::min(wanted, most);
  geometry.threadLimit = std::max(asked, geometry.threads);
  geometry.groupSize = gpuShape ? geometry.threads : 1;
}

void measureGroup(Geometry &geometry, const Variant &variant, const tgt_rtl_launch &launch,
                  const GeometryLimits &limits) {
  const bool gpuShape = variant.shape == Shape::Gpu;
  if (variant.usesLocalMemory) {
    geometry.localBytes =
        saturatingSum(variant.localBytes, gpuShape ? launch.dynamic_team_bytes : 0);
    if (geometry.localBytes > limits.localMemoryBytes)
      throw Error("it needs ", geometry.localBytes, " bytes of team memory, and the device has ",
                  limits.localMemoryBytes, ". Make its team arrays or dynamic team memory smaller");
  }
  const uint64_t dynamicBytes = gpuShape ? 0 : roundUp(launch.dynamic_team_bytes, scratchAlignment);
  geometry.scratch = {variant.reductionRecordBytes,
                      saturatingSum(variant.teamAreaBytes, dynamicBytes),
                      saturatingProduct(geometry.threads, variant.threadAreaBytes),
                      saturatingProduct(geometry.threads + 1, limits.stackBytes)};
}

/// Enough groups to keep the whole device busy.
uint64_t residentGroups(const Geometry &geometry, const Variant &variant,
                        const GeometryLimits &limits) {
  if (variant.shape == Shape::Cpu)
    return uint64_t{limits.computeUnits} * cpuGroupsPerUnit;
  uint64_t perUnit = limits.residentThreads / geometry.groupSize;
  if (geometry.localBytes != 0)
    perUnit = std::min(perUnit, limits.localMemoryBytes / geometry.localBytes);
  return limits.computeUnits * std::clamp<uint64_t>(perUnit, 1, gpuGroupsPerUnit);
}

/// The budget gives way, up to an eighth of the memory, rather than leave compute units idle.
uint64_t affordableGroups(const Geometry &geometry, const GeometryLimits &limits) {
  const uint64_t each = geometry.scratch.total();
  if (each == 0)
    return maxTeams;
  const uint64_t onePerUnit =
      std::min<uint64_t>(limits.computeUnits, limits.memoryBytes / 8 / each);
  return std::max({scratchBudget / each, onePerUnit, uint64_t{1}});
}

uint64_t groupsForFlatLoop(const Geometry &geometry, const Variant &variant, uint64_t tripCount,
                           const GeometryLimits &limits) {
  const uint64_t most = divideRoundingUp(tripCount, geometry.threads);
  const uint64_t fewest = divideRoundingUp(most, variant.iterationsPerThread);
  // Filling the device comes first, unless each further team lengthens a reduction.
  return limits.reducesAcrossTeams
             ? fewest
             : std::max(fewest, std::min(most, residentGroups(geometry, variant, limits)));
}

/// For a loop on a CPU whose iterations are known to be light, so that a group needs many.
bool isLight(const Variant &variant, uint64_t tripCount) {
  return variant.shape == Shape::Cpu && variant.iterationsPerThread > 1 && tripCount != 0;
}

/// Past one for each core, a whole number each, so that none ends long after the others.
uint64_t groupsForLightLoop(const Variant &variant, uint64_t tripCount, uint32_t cores) {
  const uint64_t most = std::max<uint64_t>(tripCount / variant.iterationsPerThread, 1);
  return most <= cores ? most : cores * std::min<uint64_t>(most / cores, cpuGroupsPerUnit);
}

uint64_t teamsForLoop(const Geometry &geometry, const Kernel &kernel, const Variant &variant,
                      uint64_t tripCount, const GeometryLimits &limits) {
  if (kernel.distribution == Distribution::None)
    return limits.computeUnits;
  const uint64_t resident = residentGroups(geometry, variant, limits);
  if (tripCount == 0)
    return resident;
  if (isLight(variant, tripCount))
    return groupsForLightLoop(variant, tripCount, limits.computeUnits);
  if (variant.shape == Shape::Cpu)
    return std::min(resident, tripCount);
  if (kernel.distribution == Distribution::AmongTeams)
    return tripCount;
  return groupsForFlatLoop(geometry, variant, tripCount, limits);
}

/// 0 if the program leaves it open.
uint64_t teamsAskedFor(const Kernel &kernel, const tgt_rtl_launch &launch,
                       const GeometryLimits &limits) {
  if (kernel.bare)
    return product(launch.teams);
  return launch.teams[0] != 0 ? launch.teams[0] : limits.defaultTeams;
}

/// For a kernel that makes its own teams of whatever it gets.
Geometry fillDevice(const Variant &variant, const tgt_rtl_launch &launch,
                    const GeometryLimits &limits) {
  const uint64_t trips = variant.teamLayout == TeamLayout::Spread ? 0 : launch.trip_count;
  uint32_t threads =
      variant.teamLayout == TeamLayout::WorkItem ? threadsThatSpread(launch, limits) : gpuThreads;
  // Where a group may be one team, few teams fill the device only with large groups.
  if (variant.teamLayout == TeamLayout::FewLanesOrGroup && trips != 0)
    threads =
        std::max<uint64_t>(threads, uint64_t{limits.computeUnits} * limits.residentThreads / trips);
  Geometry geometry;
  geometry.threads = std::bit_floor(std::min({threads, variant.maxThreads, limits.maxGroupSize}));
  geometry.threadLimit = geometry.groupSize = geometry.threads;
  measureGroup(geometry, variant, launch, limits);

  const uint64_t resident = residentGroups(geometry, variant, limits);
  // Groups that start as others end even out rows of different lengths.
  constexpr uint64_t rowsForMoreGroups = 16;
  uint64_t groups = resident;
  if (trips != 0)
    groups =
        variant.teamLayout == TeamLayout::WorkItem
            ? groupsForFlatLoop(geometry, variant, trips, limits)
            : std::min(trips,
                       resident * std::clamp<uint64_t>(trips / resident / rowsForMoreGroups, 1, 4));
  if (variant.loopsOverTeams)
    groups = std::min(
        {groups, resident, uint64_t{maxReductionGroups}, affordableGroups(geometry, limits)});
  geometry.teams = geometry.groups =
      static_cast<uint32_t>(std::min(groups, maxTeams / geometry.threads));
  return geometry;
}

/// For a kernel without a loop.
Geometry giveThreadToEachIteration(const Kernel &kernel, const Variant &variant,
                                   tgt_rtl_launch launch, const GeometryLimits &limits) {
  const std::optional<uint64_t> iterations =
      evaluate(variant.iterations, {launch.arguments, launch.argument_count});
  if (!iterations)
    throw Error("its number of iterations cannot be worked out. Link the program again");
  launch.trip_count = std::max<uint64_t>(*iterations, 1);
  launch.teams[0] = 0;
  Geometry geometry;
  chooseThreads(geometry, kernel, variant, launch, limits);
  measureGroup(geometry, variant, launch, limits);
  geometry.groupsInAll = divideRoundingUp(launch.trip_count, geometry.threads);
  geometry.teams = geometry.groups =
      static_cast<uint32_t>(std::min(geometry.groupsInAll, maxTeams / geometry.threads));
  return geometry;
}

} // namespace

uint64_t GroupScratch::total() const {
  return saturatingSum(saturatingSum(reductionRecord, teamArea),
                       saturatingSum(threadAreas, stacks));
}

uint32_t mostThreads(const Variant &variant, const GeometryLimits &limits) {
  return std::min(variant.maxThreads,
                  variant.shape == Shape::Gpu ? limits.maxGroupSize : cpuMaxThreads);
}

Geometry chooseGeometry(const Kernel &kernel, const Variant &variant, const tgt_rtl_launch &launch,
                        const GeometryLimits &limits) {
  if (variant.teamLayout != TeamLayout::AsLaunched)
    return fillDevice(variant, launch, limits);
  if (!variant.iterations.empty())
    return giveThreadToEachIteration(kernel, variant, launch, limits);
  Geometry geometry;
  chooseThreads(geometry, kernel, variant, launch, limits);
  measureGroup(geometry, variant, launch, limits);

  const uint64_t possibleGroups =
      std::min(limits.reducesAcrossTeams ? maxReductionGroups : maxTeams,
               limits.maxWorkItems / geometry.groupSize);
  uint64_t sensibleGroups = std::min(possibleGroups, affordableGroups(geometry, limits));
  if (variant.loopsOverTeams)
    sensibleGroups = std::min(sensibleGroups, residentGroups(geometry, variant, limits));

  const uint64_t asked = teamsAskedFor(kernel, launch, limits);
  const uint64_t possibleTeams = variant.loopsOverTeams ? maxTeams : possibleGroups;
  if (kernel.bare && asked > possibleTeams)
    throw Error("it asks for ", asked, " teams, and can have at most ", possibleTeams,
                ". Lower its num_teams");
  uint64_t teams = asked != 0 ? std::min(asked, possibleTeams) : maxTeams;
  if (asked == 0 || (variant.freeGeometry && !kernel.bare))
    teams = std::min({teams, teamsForLoop(geometry, kernel, variant, launch.trip_count, limits),
                      sensibleGroups});
  geometry.teams = static_cast<uint32_t>(teams);
  geometry.groups =
      static_cast<uint32_t>(variant.loopsOverTeams ? std::min(teams, sensibleGroups) : teams);
  geometry.isBrief = isLight(variant, launch.trip_count) &&
                     launch.trip_count / variant.iterationsPerThread < 2 && geometry.groups == 1;
  return geometry;
}

} // namespace ompspirv
