// Loops whose chunks are handed out as they run: dynamic, guided, runtime and ordered ones.
#include "Atomic.h"
#include "State.h"

using namespace ompspirv;

namespace {

/// As omp_sched_t numbers them.
enum Kind : uint32_t { Static = 1, Dynamic = 2, Guided = 3 };

// Clang's numbers. An ordered loop has the same ones, raised by `orderedOffset`.
constexpr int32_t staticChunked = 33;
constexpr int32_t dynamicChunked = 35;
constexpr int32_t guidedChunked = 36;
constexpr int32_t fromControls = 37;
constexpr int32_t orderedOffset = 32;
constexpr int32_t scheduleModifiers = 3 << 29;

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

INLINE inline void beginLoop(int32_t schedule, uint64_t lower, uint64_t trips, int64_t chunk) {
  DispatchState &loop = thisThread().work.dispatch;
  schedule &= ~scheduleModifiers;
  const bool ordered = schedule >= staticChunked + orderedOffset;
  if (ordered)
    schedule -= orderedOffset;
  if (schedule == fromControls) {
    const Controls &controls = thisThread().task.controls;
    loop.kind = controls.scheduleKind & 0xff;
    chunk = controls.scheduleChunk;
  } else {
    loop.kind = schedule == dynamicChunked ? Dynamic : schedule == guidedChunked ? Guided : Static;
    if (loop.kind == Static && schedule != staticChunked)
      chunk = 0;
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
  else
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
    waitUntil([turn] { return atomic::load(&thisRegion().orderedTurn) >= turn; });
}

/// Runs at the end of an ordered region, and again at the end of its iteration.
void passTurn() {
  if (!inTeam())
    return;
  uint64_t turn = thisThread().work.dispatch.turn;
  atomic::fence();
  atomic::replace(&thisRegion().orderedTurn, turn, turn + 1);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type.
#define DEFINE_DYNAMIC_LOOPS(SUFFIX, T, SIGNED)                                                    \
  void __kmpc_dispatch_init_##SUFFIX(Ident *, int32_t, int32_t schedule, T lower, T upper, SIGNED, \
                                     SIGNED chunk) {                                               \
    const auto start = static_cast<uint64_t>(lower);                                               \
    beginLoop(schedule, start, upper < lower ? 0 : static_cast<uint64_t>(upper) - start + 1,       \
              chunk);                                                                              \
  }                                                                                                \
  int32_t __kmpc_dispatch_next_##SUFFIX(Ident *, int32_t, int32_t *last, T *lower, T *upper,       \
                                        T *stride) {                                               \
    return giveChunk(last, lower, upper, stride);                                                  \
  }                                                                                                \
  void __kmpc_dispatch_fini_##SUFFIX(Ident *, int32_t) {                                           \
    awaitTurn();                                                                                   \
    passTurn();                                                                                    \
    ++thisThread().work.dispatch.turn;                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
DEFINE_DYNAMIC_LOOPS(4, int32_t, int32_t)
DEFINE_DYNAMIC_LOOPS(4u, uint32_t, int32_t)
DEFINE_DYNAMIC_LOOPS(8, int64_t, int64_t)
DEFINE_DYNAMIC_LOOPS(8u, uint64_t, int64_t)

void __kmpc_dispatch_deinit(Ident *, int32_t) {}
void __kmpc_ordered(Ident *, int32_t) { awaitTurn(); }
void __kmpc_end_ordered(Ident *, int32_t) { passTurn(); }
}
