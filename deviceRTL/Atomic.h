// The runtime's own atomics. They name a scope, by which the linker tells them from a user's: it
// adds yields to a user's waiting loops, while the runtime yields for itself.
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
