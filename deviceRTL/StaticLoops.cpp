// Loops whose iterations are dealt out in advance. Adapters normalise them: bounds are inclusive,
// the step is 1, and the caller clamps the upper bound of a chunk.
#include "State.h"

using namespace ompspirv;

namespace {

/// The caller's variables: the whole range on entry, and its own share on return.
template <class U>
struct Share {
  int32_t &isLast;
  U &lower;
  U &upper;
  U &stride;
};

/// Near-equal blocks, the larger ones first.
template <class U>
INLINE inline void takeBlock(Share<U> share, uint32_t member, uint32_t members) {
  const U end = share.upper + 1;
  const U trips = end - share.lower;
  const U each = trips / members;
  const U extra = trips % members;
  const U count = each + (member < extra ? 1 : 0);
  share.lower += each * member + min<U>(member, extra);
  share.upper = share.lower + count - 1;
  share.stride = end - share.lower;
  share.isLast = count != 0 && share.stride == count;
}

template <class U>
INLINE inline void takeChunks(Share<U> share, uint32_t member, uint32_t members, U chunk) {
  const U end = share.upper + 1;
  const U lastChunk = (share.upper - share.lower) / chunk;
  share.isLast = lastChunk % members == member;
  if (member > lastChunk) {
    share.lower = end;
    share.stride = 1;
    return;
  }
  share.lower += chunk * member;
  share.upper = share.lower + min<U>(chunk, end - share.lower) - 1;
  // Without a second chunk, a full stride could overflow the caller's counter.
  share.stride = lastChunk - member < members ? end - share.lower : chunk * members;
}

template <class U>
INLINE inline void takeShare(Share<U> share, uint32_t member, uint32_t members, U chunk) {
  if (chunk == 0)
    takeBlock(share, member, members);
  else
    takeChunks(share, member, members, chunk);
}

/// Every `members`th iteration. Gives their number, so that the loop needs no test that could
/// overflow.
template <class U>
INLINE inline U takeCyclic(Share<U> share, bool isWorker, uint64_t member, uint64_t members,
                           bool hasOneAtMost = false) {
  const U span = share.upper - share.lower;
  share.isLast = 0;
  share.lower += static_cast<U>(member);
  share.stride = static_cast<U>(members);
  if (!isWorker || member > span)
    return 0;
  const U rest = span - static_cast<U>(member);
  // Most GPU threads have one iteration, and are spared the division.
  const U later =
      !__omp_spirv_is_cpu_shape() && (hasOneAtMost || members > rest) ? 0 : rest / share.stride;
  share.isLast = later * share.stride == rest;
  return later + 1;
}

uint32_t workerCount() {
  const uint32_t limit = thisThread().work.workerLimit;
  return limit == 0 ? threadCount() : min(limit, threadCount());
}

template <class U>
INLINE inline U takeOwnCycle(Share<U> share) {
  return takeCyclic(share, threadNumber() < workerCount(), threadNumber(), workerCount());
}

template <class U>
INLINE inline U takeCycleOfGrid(Share<U> share) {
  __omp_spirv_loop_size(uint64_t{1} + (share.upper - share.lower));
  const bool isCovered = __omp_spirv_covers_loop();
  // The launch counts on every thread, whatever `num_threads` says.
  const uint64_t workers = isCovered ? __omp_spirv_team_size() : workerCount();
  const uint64_t team =
      __omp_spirv_team_number() + (isCovered ? field(LaunchField::EarlierGroups) : 0);
  return takeCyclic(share, threadNumber() < workers, team * workers + threadNumber(),
                    teamCount() * workers, isCovered);
}

/// A block, for a loop that takes its iterations one at a time. Gives their number.
template <class U>
INLINE inline U takeTeamsBlock(Share<U> share) {
  takeBlock(share, __omp_spirv_team_number(), teamCount());
  share.stride = 1;
  return share.upper + 1 - share.lower;
}

template <class U>
INLINE inline U takeSpread(Share<U> share) {
  if (!__omp_spirv_is_cpu_shape())
    return takeCycleOfGrid(share);
  __omp_spirv_loop_size(uint64_t{1} + (share.upper - share.lower));
  const bool hasAny = takeTeamsBlock(share) != 0;
  const bool hasLast = share.isLast != 0;
  const U count =
      takeCyclic(share, hasAny && threadNumber() < workerCount(), threadNumber(), workerCount());
  share.isLast = share.isLast != 0 && hasLast;
  return count;
}

} // namespace

// The `combined` entries run `distribute parallel for` with one fork a team. In the CPU shape a
// team takes a block; in the GPU shape the threads of all teams stride over the whole range.
// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type.
#define DEFINE_STATIC_LOOPS(BITS, U)                                                               \
  INLINE void __omp_spirv_share_among_threads_##BITS(int32_t *last, U *lower, U *upper, U *stride, \
                                                     U chunk) {                                    \
    takeShare<U>({*last, *lower, *upper, *stride}, threadNumber(), threadCount(), chunk);          \
  }                                                                                                \
  INLINE void __omp_spirv_share_among_teams_##BITS(int32_t *last, U *lower, U *upper, U *stride,   \
                                                   U chunk) {                                      \
    takeShare<U>({*last, *lower, *upper, *stride}, __omp_spirv_team_number(), teamCount(), chunk); \
  }                                                                                                \
  INLINE U __omp_spirv_cyclic_##BITS(int32_t *last, U *lower, U *upper, U *stride) {               \
    if (!__omp_spirv_is_cpu_shape())                                                               \
      __omp_spirv_loop_size(uint64_t{1} + (*upper - *lower));                                      \
    return takeOwnCycle<U>({*last, *lower, *upper, *stride});                                      \
  }                                                                                                \
  INLINE U __omp_spirv_distribute_##BITS(int32_t *last, U *lower, U *upper, U *stride) {           \
    const Share<U> share{*last, *lower, *upper, *stride};                                          \
    const uint32_t team = __omp_spirv_team_number();                                               \
    return __omp_spirv_is_cpu_shape() ? takeTeamsBlock(share)                                      \
                                      : takeCyclic(share, team != noTeam, team, teamCount());      \
  }                                                                                                \
  INLINE U __omp_spirv_spread_##BITS(int32_t *last, U *lower, U *upper, U *stride) {               \
    return takeSpread<U>({*last, *lower, *upper, *stride});                                        \
  }                                                                                                \
  INLINE void __omp_spirv_combined_team_##BITS(int32_t *last, U *lower, U *upper, U *stride) {     \
    if (__omp_spirv_is_cpu_shape())                                                                \
      takeBlock<U>({*last, *lower, *upper, *stride}, __omp_spirv_team_number(), teamCount());      \
  }                                                                                                \
  INLINE U __omp_spirv_combined_thread_##BITS(int32_t *last, U *lower, U *upper, U *stride) {      \
    const Share<U> share{*last, *lower, *upper, *stride};                                          \
    return __omp_spirv_is_cpu_shape() ? takeOwnCycle(share) : takeCycleOfGrid(share);              \
  }                                                                                                \
  INLINE void __omp_spirv_combined_last_##BITS(int32_t *last, const U *lower, const U *upper,      \
                                               uint32_t request) {                                 \
    if (!__omp_spirv_is_cpu_shape())                                                               \
      *last =                                                                                      \
          (*upper - *lower) / grantedThreads(request) % teamCount() == __omp_spirv_team_number();  \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
DEFINE_STATIC_LOOPS(32, uint32_t)
DEFINE_STATIC_LOOPS(64, uint64_t)
}
