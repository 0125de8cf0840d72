// Reductions over a team and over all teams. Each gives 1 to whoever must then update the original
// variables. The linker supplies the callbacks, which work on records: packed copies of the list.
#include "Atomic.h"
#include "State.h"

using namespace ompspirv;

namespace {

/// How many records one thread folds in a row.
constexpr uint32_t teamFanIn = 16;
constexpr uint32_t gridFanIn = 40;
static_assert(maxReductionGroups / (gridFanIn - 1) + gridFanIn <=
              reductionCounterBytes / sizeof(uint32_t));

uint32_t teamsLock;

/// In the CPU shape threads run one after another, so each can update the original itself.
bool threadsCollide() { return inTeam() && !__omp_spirv_is_cpu_shape(); }

} // namespace

extern "C" {

void __omp_spirv_reduce_team_lock() {
  if (threadsCollide())
    acquire(&thisRegion().reductionLock);
}
void __omp_spirv_reduce_team_unlock() {
  if (threadsCollide())
    release(&thisRegion().reductionLock);
}
void __omp_spirv_reduce_teams_lock() { acquire(&teamsLock); }
void __omp_spirv_reduce_teams_unlock() { release(&teamsLock); }

INLINE int32_t __omp_spirv_reduce_team(void *list, uint64_t bytes, RecordCallback save,
                                       RecordCallback fold) {
  if (!threadsCollide())
    return 1;
  const uint32_t thread = threadNumber();
  const uint32_t threads = threadCount();
  save(list, __omp_spirv_exchange_slot(bytes, thread));
  __omp_spirv_barrier();
  if (thread < teamFanIn) {
    for (uint32_t other = thread + teamFanIn; other < threads; other += teamFanIn)
      fold(list, __omp_spirv_exchange_slot(bytes, other));
    save(list, __omp_spirv_exchange_slot(bytes, thread));
  }
  __omp_spirv_barrier();
  if (thread == 0)
    for (uint32_t other = 1; other < min(threads, teamFanIn); ++other)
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

/// The groups form a tree. The last to arrive at a node folds its children, always in the same
/// order, and climbs on; so no team waits, and a launch of one size always gives the same bits.
INLINE int32_t __omp_spirv_reduce_teams(void *list, uint64_t bytes, RecordCallback save,
                                        RecordCallback load, RecordCallback fold) {
  const uint32_t groups = __omp_spirv_group_count();
  const uint32_t team = __omp_spirv_team_number();
  uint32_t node = __omp_spirv_group_number();
  if (team != node)
    fold(list, __omp_spirv_reduction_record(bytes, node));
  if (teamCount() - team > groups) {
    save(list, __omp_spirv_reduction_record(bytes, node));
    return 0;
  }
  auto *counters = fieldPointer<uint32_t>(LaunchField::ReductionCounters);
  for (uint32_t nodes = groups, spacing = 1; nodes > 1; spacing *= gridFanIn) {
    save(list, __omp_spirv_reduction_record(bytes, node * spacing));
    const uint32_t parent = node / gridFanIn;
    const uint32_t first = parent * gridFanIn;
    const uint32_t children = min(gridFanIn, nodes - first);
    atomic::fence();
    if (atomic::add(&counters[parent], 1) != children - 1)
      return 0;
    atomic::fence();
    atomic::store(&counters[parent], 0);
    load(list, __omp_spirv_reduction_record(bytes, first * spacing));
    for (uint32_t child = 1; child < children; ++child)
      fold(list, __omp_spirv_reduction_record(bytes, (first + child) * spacing));
    nodes = (nodes + gridFanIn - 1) / gridFanIn;
    counters += nodes;
    node = parent;
  }
  return 1;
}
}
