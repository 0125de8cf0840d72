// The runtime's own atomics. They name a scope, by which the linker tells them from a user's: it
// adds yields to a user's waiting loops, while the runtime yields for itself.
//
// Mesa's drivers have no 64-bit atomics, so the runtime's own work uses those of 32 bits, unless it
// has asked `__omp_spirv_has_wide_atomics`.
#pragma once

#include "Runtime.h"

namespace ompspirv::atomic {

template <class T>
T load(const T *from) {
  return __scoped_atomic_load_n(from, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

template <class T>
void store(T *to, decltype(T{}) value) {
  __scoped_atomic_store_n(to, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

/// This and the next three give the old value.
template <class T>
T add(T *to, decltype(T{}) value) {
  return __scoped_atomic_fetch_add(to, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

template <class T>
T setBits(T *in, decltype(T{}) bits) {
  return __scoped_atomic_fetch_or(in, bits, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

template <class T>
T clearBits(T *in, decltype(T{}) bits) {
  return __scoped_atomic_fetch_and(in, ~bits, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

template <class T>
T exchange(T *in, decltype(T{}) value) {
  return __scoped_atomic_exchange_n(in, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

/// On failure `expected` becomes what was there.
template <class T>
bool replace(T *in, T &expected, decltype(T{}) value) {
  return __scoped_atomic_compare_exchange_n(in, &expected, value, false, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

inline void fence() { __scoped_atomic_thread_fence(__ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE); }

inline uint32_t *lowHalf(uint64_t *word) { return reinterpret_cast<uint32_t *>(word); }
inline uint32_t *highHalf(uint64_t *word) { return lowHalf(word) + 1; }

/// The sum is exact once all threads have finished adding. Gives the old low half.
inline uint32_t addByHalves(uint64_t *to, uint64_t value) {
  const uint32_t low = add(lowHalf(to), value);
  if (const uint32_t high = (low + value) >> 32; high != 0)
    add(highHalf(to), high);
  return low;
}

/// For a counter that only rises, and that one thread at a time stores to. While a carry is on its
/// way the result is too small, but it is never too large.
inline uint64_t loadRising(uint64_t *from) {
  const uint64_t high = load(highHalf(from));
  fence();
  return high << 32 | load(lowHalf(from));
}

inline void raiseByOne(uint64_t *counter, uint64_t from) {
  const uint64_t next = from + 1;
  store(lowHalf(counter), next);
  if (static_cast<uint32_t>(next) == 0) {
    fence();
    store(highHalf(counter), next >> 32);
  }
}

/// Takes the next `amount` of a range that ends at `limit`, which is at most 2^31. Gives whether it
/// fitted, and its `start`.
inline bool reserve(uint32_t *used, uint64_t amount, uint32_t limit, uint32_t &start) {
  // Threads that add at once can overshoot the limit. With small amounts it would take two million
  // of them for the counter to wrap.
  constexpr uint64_t small = 1024;
  for (start = load(used); start + amount <= limit;) {
    if (amount <= small) {
      start = add(used, amount);
      return start + amount <= limit;
    }
    if (replace(used, start, start + amount))
      return true;
  }
  return false;
}

} // namespace ompspirv::atomic

namespace ompspirv {

template <class Condition>
void waitUntil(Condition holds) {
  while (!holds())
    __omp_spirv_yield();
  atomic::fence();
}

inline bool tryLock(uint32_t *lock) {
  return atomic::load(lock) == 0 && atomic::exchange(lock, 1) == 0;
}

inline void acquire(uint32_t *lock) {
  waitUntil([lock] { return tryLock(lock); });
}

inline void release(uint32_t *lock) {
  atomic::fence();
  atomic::store(lock, 0);
}

} // namespace ompspirv
