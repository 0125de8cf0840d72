// Shuffles and ballots among the 32 consecutive threads of a warp, as CUDA defines them. A device
// with such warps does them itself. Elsewhere the threads hand their values over in team memory.
#include "Atomic.h"
#include "State.h"

using namespace ompspirv;

namespace {

/// A bit for each lane.
struct Warp {
  uint32_t arrived;
  uint32_t released;
  uint32_t ended;
};

INLINE inline Warp &warpOf(uint32_t thread) {
  constexpr uint32_t warps = maxTeamThreads / maxLanes;
  return static_cast<Warp *>(__omp_spirv_team_variable(TeamVariable::Warps, warps * sizeof(Warp),
                                                       alignof(Warp)))[thread / maxLanes];
}

uint32_t ownLane() { return threadNumber() % maxLanes; }

/// Without the lanes that the team has no thread for.
uint32_t existing(uint64_t mask) {
  const uint32_t lanes = min(threadCount() - (threadNumber() - ownLane()), maxLanes);
  return static_cast<uint32_t>(mask) & ~0U >> (maxLanes - lanes);
}

/// Waits for the mask's other lanes, except those that have ended. The first of them lets all go.
INLINE inline void meet(uint32_t mask) {
  Warp &warp = warpOf(threadNumber());
  const uint32_t own = 1U << ownLane();
  atomic::fence();
  atomic::setBits(&warp.arrived, own);
  while ((atomic::load(&warp.released) & own) == 0) {
    const uint32_t expected = (mask | own) & ~atomic::load(&warp.ended);
    if ((atomic::load(&warp.arrived) & expected) == expected && (expected & (own - 1)) == 0) {
      atomic::clearBits(&warp.arrived, expected);
      atomic::setBits(&warp.released, expected);
    } else {
      __omp_spirv_yield();
    }
  }
  atomic::clearBits(&warp.released, own);
  atomic::fence();
}

INLINE inline uint64_t &slotOf(uint32_t lane) {
  return *static_cast<uint64_t *>(
      __omp_spirv_exchange_slot(sizeof(uint64_t), threadNumber() - ownLane() + lane));
}

template <class Bits>
INLINE inline Bits shuffle(uint32_t mask, Bits value, uint32_t source) {
  if (__omp_spirv_has_warps()) {
    const uint64_t low = __omp_spirv_shuffle(mask, static_cast<uint32_t>(value), source);
    return sizeof value > 4
               ? uint64_t{__omp_spirv_shuffle(mask, uint64_t{value} >> 32, source)} << 32 | low
               : low;
  }
  const uint32_t lanes = existing(mask);
  slotOf(ownLane()) = value;
  meet(lanes);
  if ((lanes >> source & 1) != 0)
    value = static_cast<Bits>(slotOf(source));
  meet(lanes);
  return value;
}

template <class Bits, class T>
INLINE inline T shuffleDown(uint64_t mask, T value, uint32_t distance, uint32_t width) {
  if (!inTeam())
    return value;
  const uint32_t lanes = existing(mask);
  const uint32_t own = ownLane();
  const bool hasSource = distance < width - own % width && own + distance < maxLanes &&
                         (lanes >> (own + distance) & 1) != 0;
  return __builtin_bit_cast(
      T, shuffle(lanes, __builtin_bit_cast(Bits, value), hasSource ? own + distance : own));
}

} // namespace

extern "C" {

int32_t ompx_shfl_down_sync_i(uint64_t mask, int32_t value, uint32_t distance, int32_t width) {
  return shuffleDown<uint32_t>(mask, value, distance, width);
}
float ompx_shfl_down_sync_f(uint64_t mask, float value, uint32_t distance, int32_t width) {
  return shuffleDown<uint32_t>(mask, value, distance, width);
}
int64_t ompx_shfl_down_sync_l(uint64_t mask, int64_t value, uint32_t distance, int32_t width) {
  return shuffleDown<uint64_t>(mask, value, distance, width);
}
double ompx_shfl_down_sync_d(uint64_t mask, double value, uint32_t distance, int32_t width) {
  return shuffleDown<uint64_t>(mask, value, distance, width);
}

INLINE uint64_t ompx_ballot_sync(uint64_t mask, int32_t holds) {
  if (!inTeam())
    return holds != 0 ? mask & 1 : 0;
  if (__omp_spirv_has_warps())
    return __omp_spirv_ballot(mask, holds != 0);
  const uint32_t lanes = existing(mask);
  slotOf(ownLane()) = holds != 0;
  meet(lanes);
  const uint32_t voters = lanes & ~atomic::load(&warpOf(threadNumber()).ended);
  uint32_t votes = 0;
  for (uint32_t lane = 0; lane < maxLanes; ++lane)
    if ((voters >> lane & 1) != 0)
      votes |= static_cast<uint32_t>(slotOf(lane)) << lane;
  meet(lanes);
  return votes;
}

// For HIP's headers.
uint32_t __hip_spirv_shuffle_32(uint32_t mask, uint32_t value, uint32_t lane) {
  return shuffle(mask, value, lane);
}
uint64_t __hip_spirv_shuffle_64(uint32_t mask, uint64_t value, uint32_t lane) {
  return shuffle(mask, value, lane);
}
void __hip_spirv_sync_lanes(uint32_t mask) {
  if (__omp_spirv_has_warps())
    __omp_spirv_lane_barrier(mask);
  else
    meet(existing(mask));
}

uint32_t __kmpc_get_warp_size() { return maxLanes; }

uint32_t __omp_spirv_split_lanes(uint32_t mask, bool holds) {
  return ompx_ballot_sync(mask, holds ? 1 : 0);
}

void __omp_spirv_leave_warp() {
  const uint32_t thread = __omp_spirv_thread_number();
  atomic::setBits(&warpOf(thread).ended, 1U << thread % maxLanes);
}
}
