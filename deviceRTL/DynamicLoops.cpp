// Loops whose chunks are handed out as they run: dynamic, guided, runtime and ordered ones.
#include "Atomic.h"
#include "State.h"

using namespace ompspirv;

namespace {

using enum Schedule;

uint64_t divideUp(uint64_t amount, uint64_t by) { return amount / by + (amount % by != 0 ? 1 : 0); }

struct Chunk {
  uint64_t start;
  uint64_t size;
};

/// Guided chunks come in rounds of one a thread, and each round takes half of what is left. Steps
/// over at most `limit` chunks; gives how many there were, and the next one.
uint64_t skipGuided(const DispatchState &loop, uint64_t limit, Chunk &next) {
  const uint64_t threads = threadCount();
  uint64_t skipped = 0;
  next.start = 0;
  while (next.start < loop.trips) {
    const uint64_t left = loop.trips - next.start;
    next.size = max(loop.chunk, divideUp(left, 2 * threads));
    const uint64_t inRound = min(threads, divideUp(left, next.size));
    const uint64_t steps = min(inRound, limit - skipped);
    next.start += steps * next.size;
    skipped += steps;
    if (steps < inRound)
      break;
  }
  return skipped;
}

INLINE inline void beginLoop(Schedule schedule, bool ordered, uint64_t lower, uint64_t trips,
                             int64_t chunk) {
  DispatchState &loop = thisThread().work.dispatch;
  loop.kind = schedule;
  if (schedule == FromControls) {
    const Controls &controls = thisThread().task.controls;
    loop.kind = static_cast<Schedule>(controls.scheduleKind & 0xff);
    chunk = controls.scheduleChunk;
  }
  if ((loop.kind != Dynamic && loop.kind != Guided) || !inTeam())
    loop.kind = Static;
  loop.lower = lower;
  loop.trips = trips;
  loop.chunk = max<int64_t>(chunk, loop.kind == Static ? 0 : 1);
  loop.firstTurn = loop.endTurn;
  loop.endTurn += ordered ? trips : 0;
  loop.firstTicket = loop.endTicket;
  Chunk unused{};
  if (loop.kind == Guided)
    loop.endTicket += skipGuided(loop, UINT64_MAX, unused);
  else if (loop.kind == Dynamic)
    loop.endTicket += divideUp(trips, loop.chunk);
  // Tickets are counted in 32 bits. If they would run out, the threads take the chunks in turn.
  if (loop.endTicket - loop.firstTicket > INT32_MAX - loop.firstTicket) {
    loop.endTicket = loop.firstTicket;
    loop.kind = Static;
  }
  loop.staticChunk = threadNumber();
}

bool nextStaticChunk(DispatchState &loop, Chunk &chunk) {
  const uint64_t index = loop.staticChunk;
  loop.staticChunk += threadCount();
  if (loop.chunk != 0) {
    chunk = {index * loop.chunk, loop.chunk};
    return index < divideUp(loop.trips, loop.chunk);
  }
  const uint64_t each = loop.trips / threadCount();
  const uint64_t extra = loop.trips % threadCount();
  chunk = {each * index + min(index, extra), each + (index < extra ? 1 : 0)};
  return index < threadCount() && chunk.size != 0;
}

INLINE inline bool nextChunk(Chunk &chunk) {
  DispatchState &loop = thisThread().work.dispatch;
  if (!inTeam() || loop.kind == Static)
    return nextStaticChunk(loop, chunk);
  // A ticket from before this loop is left over from a cancelled one.
  while (!loop.hasDrawn || loop.ticket < loop.firstTicket) {
    loop.ticket = atomic::add(&thisRegion().ticketsDrawn, 1);
    loop.hasDrawn = true;
  }
  if (loop.ticket >= loop.endTicket)
    return false;
  loop.hasDrawn = false;
  const uint64_t index = loop.ticket - loop.firstTicket;
  if (loop.kind == Guided)
    skipGuided(loop, index, chunk);
  else
    chunk = {index * loop.chunk, loop.chunk};
  return true;
}

template <class T>
INLINE inline int32_t giveChunk(int32_t *last, T *lower, T *upper, T *stride) {
  Chunk chunk{};
  if (!nextChunk(chunk))
    return 0;
  DispatchState &loop = thisThread().work.dispatch;
  const uint64_t size = min(chunk.size, loop.trips - chunk.start);
  *lower = static_cast<T>(loop.lower + chunk.start);
  *upper = static_cast<T>(loop.lower + chunk.start + size - 1);
  *stride = 1;
  *last = chunk.start + size == loop.trips;
  loop.turn = loop.firstTurn + chunk.start;
  return 1;
}

void awaitTurn() {
  const uint64_t turn = thisThread().work.dispatch.turn;
  if (inTeam())
    waitUntil([turn] { return atomic::loadRising(&thisRegion().orderedTurn) >= turn; });
}

/// Runs at the end of an ordered region, and again at the end of its iteration.
void passTurn() {
  if (!inTeam())
    return;
  const uint64_t turn = thisThread().work.dispatch.turn;
  // This has a fence, which the next thread needs too.
  if (atomic::loadRising(&thisRegion().orderedTurn) == turn)
    atomic::raiseByOne(&thisRegion().orderedTurn, turn);
}

} // namespace

extern "C" {
void __omp_spirv_begin_chunks(Schedule schedule, bool isOrdered, uint64_t lower, uint64_t trips,
                              int64_t chunk) {
  beginLoop(schedule, isOrdered, lower, trips, chunk);
}
int32_t __omp_spirv_next_chunk_32(int32_t *last, uint32_t *lower, uint32_t *upper,
                                  uint32_t *stride) {
  return giveChunk(last, lower, upper, stride);
}
int32_t __omp_spirv_next_chunk_64(int32_t *last, uint64_t *lower, uint64_t *upper,
                                  uint64_t *stride) {
  return giveChunk(last, lower, upper, stride);
}
void __omp_spirv_end_ordered_iteration() {
  awaitTurn();
  passTurn();
  ++thisThread().work.dispatch.turn;
}

void __kmpc_ordered(Ident *, int32_t) { awaitTurn(); }
void __kmpc_end_ordered(Ident *, int32_t) { passTurn(); }
}
