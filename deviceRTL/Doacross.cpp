// Loops with `ordered(n)`, in which an iteration waits for earlier ones. Each iteration has a bit
// on the heap, which it sets when the others may go on.
#include "Atomic.h"
#include "Heap.h"
#include "State.h"

namespace ompspirv {

struct Dimension {
  int64_t lower;
  int64_t count; ///< Clang passes the trip count as the upper bound, and 0 and 1 for the rest.
  int64_t step;
};

/// Followed by the dimensions, then the bits.
struct DoacrossLoop {
  uint64_t depth;

  Dimension *dimensions() { return reinterpret_cast<Dimension *>(this + 1); }
  uint32_t *bits() { return reinterpret_cast<uint32_t *>(dimensions() + depth); }

  /// False for an iteration outside the loop, on which nothing waits.
  bool find(const int64_t *iteration, uint64_t &index) {
    index = 0;
    for (uint64_t level = 0; level < depth; ++level) {
      if (iteration[level] < 0 || iteration[level] >= dimensions()[level].count)
        return false;
      index = index * dimensions()[level].count + iteration[level];
    }
    return true;
  }
};

} // namespace ompspirv

using namespace ompspirv;

extern "C" {

void __kmpc_doacross_init(Ident *, int32_t, int32_t depth, const Dimension *dimensions) {
  if (!inTeam())
    return;
  DoacrossLoop *loop = nullptr;
  if (threadNumber() == 0) {
    uint64_t iterations = 1;
    for (int32_t level = 0; level < depth; ++level)
      iterations *= max<int64_t>(dimensions[level].count, 0);
    const uint64_t words = iterations / 32 + 1;
    loop = static_cast<DoacrossLoop *>(
        heap::allocateOrFail(sizeof(DoacrossLoop) + depth * sizeof(Dimension) + words * 4));
    loop->depth = depth;
    for (int32_t level = 0; level < depth; ++level)
      loop->dimensions()[level] = dimensions[level];
    __builtin_memset(loop->bits(), 0, words * 4);
  }
  thisThread().work.doacross = broadcast(loop, threadNumber() == 0);
}

void __kmpc_doacross_wait(Ident *, int32_t, const int64_t *iteration) {
  DoacrossLoop *loop = thisThread().work.doacross;
  uint64_t index = 0;
  if (inTeam() && loop->find(iteration, index))
    waitUntil([=] { return (atomic::load(loop->bits() + index / 32) >> index % 32 & 1) != 0; });
}

void __kmpc_doacross_post(Ident *, int32_t, const int64_t *iteration) {
  DoacrossLoop *loop = thisThread().work.doacross;
  uint64_t index = 0;
  if (inTeam() && loop->find(iteration, index)) {
    atomic::fence();
    atomic::setBits(loop->bits() + index / 32, 1U << index % 32);
  }
}

void __kmpc_doacross_fini(Ident *, int32_t) {
  if (!inTeam())
    return;
  __omp_spirv_barrier();
  if (threadNumber() == 0)
    heap::release(thisThread().work.doacross);
}
}
