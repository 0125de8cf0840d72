// Reductions over a team and over all teams. Each gives 1 to whoever must then update the original
// variables. The linker supplies the callbacks, which work on records: packed copies of the list.
#include "Atomic.h"
#include "Lanes.h"
#include "State.h"

using namespace ompspirv;

namespace {

/// How many records one thread folds in a row.
constexpr uint32_t teamFanIn = 16;
constexpr uint32_t gridFanIn = 40;
// Crew.cpp has the other half.
static_assert(maxReductionGroups / (gridFanIn - 1) + gridFanIn <=
              reductionCounterBytes / 2 / sizeof(uint32_t));

uint32_t teamsLock;

/// In the CPU shape threads can run one after another, so each updates the original itself.
bool threadsTakeTurns() { return inTeam() && __omp_spirv_is_cpu_shape(); }
bool threadsCollide() { return inTeam() && !__omp_spirv_is_cpu_shape(); }

struct Records {
  void *list;
  uint64_t bytes;
  RecordCallback save;
  RecordCallback fold;
};

/// Leaves member 0 with the result. All work-items of the group must come here, members or not.
INLINE inline void foldThroughMemory(Records records, bool isMember, uint32_t member,
                                     uint32_t members, void (*wait)()) {
  const auto [list, bytes, save, fold] = records;
  if (isMember)
    save(list, __omp_spirv_exchange_slot(bytes, member));
  wait();
  if (isMember && member < teamFanIn && members > teamFanIn) {
#pragma clang loop vectorize(disable) interleave(disable) unroll(disable)
    for (uint32_t other = member + teamFanIn; other < members; other += teamFanIn)
      fold(list, __omp_spirv_exchange_slot(bytes, other));
    save(list, __omp_spirv_exchange_slot(bytes, member));
  }
  wait();
  if (isMember && member == 0)
#pragma clang loop vectorize(disable) interleave(disable) unroll(disable)
    for (uint32_t other = 1; other < min(members, teamFanIn); ++other)
      fold(list, __omp_spirv_exchange_slot(bytes, other));
  wait();
}

/// The groups form a tree. The last to arrive at a node folds its children, always in the same
/// order, and climbs on; so no team waits, and a launch of one size always gives the same bits.
INLINE inline bool foldGroups(Records records, RecordCallback load, uint32_t node) {
  const auto [list, bytes, save, fold] = records;
  auto *counters = fieldPointer<uint32_t>(LaunchField::ReductionCounters);
  for (uint32_t nodes = __omp_spirv_group_count(), spacing = 1; nodes > 1; spacing *= gridFanIn) {
    save(list, __omp_spirv_reduction_record(bytes, node * spacing));
    const uint32_t parent = node / gridFanIn;
    const uint32_t first = parent * gridFanIn;
    const uint32_t children = min(gridFanIn, nodes - first);
    atomic::fence();
    if (atomic::add(&counters[parent], 1) != children - 1)
      return false;
    atomic::fence();
    atomic::store(&counters[parent], 0);
    load(list, __omp_spirv_reduction_record(bytes, first * spacing));
#pragma clang loop vectorize(disable) interleave(disable) unroll_count(8)
    for (uint32_t child = 1; child < children; ++child)
      fold(list, __omp_spirv_reduction_record(bytes, (first + child) * spacing));
    nodes = (nodes + gridFanIn - 1) / gridFanIn;
    counters += nodes;
    node = parent;
  }
  return true;
}

} // namespace

extern "C" {

INLINE void __omp_spirv_end_reduce_team() {
  if (threadsTakeTurns())
    __omp_spirv_end_alone();
}

void __omp_spirv_reduce_team_lock() {
  if (threadsTakeTurns())
    __omp_spirv_begin_alone();
  if (threadsCollide())
    acquire(&thisRegion().reductionLock);
}
void __omp_spirv_reduce_team_unlock() {
  __omp_spirv_end_reduce_team();
  if (threadsCollide())
    release(&thisRegion().reductionLock);
}
void __omp_spirv_reduce_teams_lock() { acquire(&teamsLock); }
void __omp_spirv_reduce_teams_unlock() { release(&teamsLock); }

INLINE int32_t __omp_spirv_reduce_team(void *list, uint64_t bytes, RecordCallback save,
                                       RecordCallback fold, LaneCallback foldLane) {
  if (threadsTakeTurns())
    __omp_spirv_begin_alone();
  if (!threadsCollide())
    return 1;
  const uint32_t thread = threadNumber();
  const uint32_t threads = threadCount();
  const uint32_t width = __omp_spirv_lanes_in_step();
  const uint32_t lane = thread & (width - 1);
  if (foldLane == nullptr || width == 1) {
    foldThroughMemory({list, bytes, save, fold}, true, thread, threads, __omp_spirv_barrier);
    return thread == 0;
  }
  const uint32_t lanes = min(width, threads - (thread - lane));
  const uint32_t mask = maskOfLanes(lane, lanes);
  // Rows that are short spend much of their time here, and a whole sub-group needs no loop.
  if (width == maxLanes && threads % maxLanes == 0) {
#pragma clang loop unroll(full)
    for (uint32_t distance = 1; distance < maxLanes; distance *= 2)
      foldLane(list, ~0U, distance, true);
  } else {
#pragma clang loop unroll(disable)
    for (uint32_t distance = 1; distance < min(width, threads); distance *= 2)
      foldLane(list, mask, distance, (lane & (2 * distance - 1)) == 0 && lane + distance < lanes);
  }
  if (threads <= width)
    return thread == 0;
  const uint32_t shift = __builtin_ctz(width);
  if (lane == 0)
    save(list, __omp_spirv_exchange_slot(bytes, thread >> shift));
  __omp_spirv_barrier();
  if (thread == 0)
#pragma clang loop unroll_count(4)
    for (uint32_t other = 1; other <= (threads - 1) >> shift; ++other)
      fold(list, __omp_spirv_exchange_slot(bytes, other));
  __omp_spirv_barrier();
  return thread == 0;
}

/// For `lastprivate(conditional:)`. Each thread brings its latest value, and that assignment's
/// turn. The one that `needsResult` leaves with the team's latest.
INLINE uint64_t __omp_spirv_latest_assignment(uint64_t turn, void *value, uint64_t bytes,
                                              bool needsResult) {
  if (!inTeam())
    return turn;
  const auto slotOf = [bytes](uint32_t thread) __attribute__((always_inline)) {
    return static_cast<uint64_t *>(
        __omp_spirv_exchange_slot(sizeof turn + roundUp(bytes, sizeof turn), thread));
  };
  *slotOf(threadNumber()) = turn;
  __builtin_memcpy(slotOf(threadNumber()) + 1, value, bytes);
  __omp_spirv_barrier();
  for (uint32_t other = 0; needsResult && other < threadCount(); ++other)
    if (*slotOf(other) > turn) {
      turn = *slotOf(other);
      __builtin_memcpy(value, slotOf(other) + 1, bytes);
    }
  __omp_spirv_barrier();
  return turn;
}

INLINE int32_t __omp_spirv_reduce_teams(void *list, uint64_t bytes, RecordCallback save,
                                        RecordCallback load, RecordCallback fold) {
  const Records records{list, bytes, save, fold};
  const uint32_t group = __omp_spirv_group_number();
  if (!__omp_spirv_is_cpu_shape() && __omp_spirv_packs_teams()) {
    __omp_spirv_teams_meet();
    const uint32_t lanes = __omp_spirv_team_lanes();
    const uint32_t item = __omp_spirv_work_item();
    foldThroughMemory(records, item % lanes == 0, item / lanes, __omp_spirv_teams_in_group(),
                      __omp_spirv_group_barrier);
    if (item != 0)
      return 0;
  } else {
    // A group that runs several teams in turn keeps their sum in its record.
    const uint32_t team = __omp_spirv_team_number();
    if (team != group)
      fold(list, __omp_spirv_reduction_record(bytes, group));
    if (teamCount() - team > __omp_spirv_group_count()) {
      save(list, __omp_spirv_reduction_record(bytes, group));
      return 0;
    }
  }
  return foldGroups(records, load, group);
}

/// For a region whose loop the threads of all groups share.
INLINE int32_t __omp_spirv_reduce_spread(void *list, uint64_t bytes, RecordCallback save,
                                         RecordCallback load, RecordCallback fold) {
  const Records records{list, bytes, save, fold};
  if (threadsCollide())
    foldThroughMemory(records, true, threadNumber(), threadCount(), __omp_spirv_barrier);
  return (!threadsCollide() || threadNumber() == 0) &&
         foldGroups(records, load, __omp_spirv_team_number());
}
}
