// OpenMP's lock routines, and the atomics that are too wide for the hardware.
#include "Atomic.h"

using namespace ompspirv;

namespace {

/// A thread gets a nested lock by writing the low bits of its id to `owner`. The rest of the id
/// then goes above the `depthBits` that count how often it has set the lock.
struct NestedLock {
  uint32_t owner;
  uint32_t depth;
};
constexpr unsigned depthBits = 16;
constexpr uint32_t depthMask = (1U << depthBits) - 1;

int32_t tryNestedLock(NestedLock *lock) {
  const uint32_t thread = inSerialPart() ? 0 : __omp_spirv_thread_number();
  const uint64_t id = uint64_t{__omp_spirv_group_number()} * maxTeamThreads + thread;
  const uint32_t owner = id | 1U << 31;
  const uint32_t restOfId = id >> 31;
  uint32_t seen = atomic::load(&lock->owner);
  if (seen == 0 && atomic::replace(&lock->owner, seen, owner)) {
    atomic::fence();
    atomic::store(&lock->depth, restOfId << depthBits | 1);
    return 1;
  }
  if (seen != owner)
    return 0;
  // Read between two looks at the owner, so that it is not that of the next one.
  atomic::fence();
  const uint32_t depth = atomic::load(&lock->depth);
  atomic::fence();
  if (depth == 0 || depth >> depthBits != restOfId || atomic::load(&lock->owner) != owner)
    return 0;
  if ((depth & depthMask) == depthMask)
    fail("a nested lock was set more than %u times", depthMask);
  atomic::store(&lock->depth, depth + 1);
  return static_cast<int32_t>((depth + 1) & depthMask);
}

/// A failed test is usually retried in a loop, in which the holder must get to run.
int32_t finishTest(int32_t result) {
  if (result != 0)
    atomic::fence();
  else
    __omp_spirv_yield();
  return result;
}

constexpr uint64_t wideLockCount = 256;
uint32_t wideLocks[wideLockCount];

class WideLock {
public:
  INLINE explicit WideLock(const void *object)
      : lock(&wideLocks[reinterpret_cast<uint64_t>(object) / 16 % wideLockCount]) {
    acquire(lock);
  }
  WideLock(const WideLock &) = delete;
  WideLock &operator=(const WideLock &) = delete;
  INLINE ~WideLock() { release(lock); }

private:
  uint32_t *lock;
};

} // namespace

extern "C" {

void omp_init_lock(uint32_t *lock) { atomic::store(lock, 0); }
void omp_init_lock_with_hint(uint32_t *lock, uint32_t) { omp_init_lock(lock); }
void omp_destroy_lock(uint32_t *) {}
void omp_set_lock(uint32_t *lock) { acquire(lock); }
void omp_unset_lock(uint32_t *lock) { release(lock); }
int32_t omp_test_lock(uint32_t *lock) { return finishTest(tryLock(lock) ? 1 : 0); }

void omp_init_nest_lock(NestedLock *lock) {
  atomic::store(&lock->depth, 0);
  atomic::store(&lock->owner, 0);
}
void omp_init_nest_lock_with_hint(NestedLock *lock, uint32_t) { omp_init_nest_lock(lock); }
void omp_destroy_nest_lock(NestedLock *) {}
void omp_set_nest_lock(NestedLock *lock) {
  waitUntil([lock] { return tryNestedLock(lock) != 0; });
}
void omp_unset_nest_lock(NestedLock *lock) {
  const uint32_t depth = atomic::load(&lock->depth);
  const bool isLast = (depth & depthMask) == 1;
  atomic::store(&lock->depth, isLast ? 0 : depth - 1);
  if (isLast)
    release(&lock->owner);
}
int32_t omp_test_nest_lock(NestedLock *lock) { return finishTest(tryNestedLock(lock)); }

// Clang has built-ins of these names, so a definition must get its name from an `asm` label.
void wideLoad(uint64_t, const void *, void *, int32_t) __asm__("__atomic_load");
void wideStore(uint64_t, void *, const void *, int32_t) __asm__("__atomic_store");
void wideExchange(uint64_t, void *, const void *, void *, int32_t) __asm__("__atomic_exchange");
bool wideReplace(uint64_t, void *, void *, const void *, int32_t,
                 int32_t) __asm__("__atomic_compare_exchange");

INLINE void wideLoad(uint64_t size, const void *object, void *result, int32_t) {
  // The linker takes a fence without a scope as a sign that a loop may be waiting for another
  // thread, and makes that loop yield.
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  const WideLock held(object);
  __builtin_memcpy(result, object, size);
}

INLINE void wideStore(uint64_t size, void *object, const void *value, int32_t) {
  const WideLock held(object);
  __builtin_memcpy(object, value, size);
}

INLINE void wideExchange(uint64_t size, void *object, const void *value, void *old, int32_t) {
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  const WideLock held(object);
  for (uint64_t at = 0; at < size; ++at) {
    const char incoming = static_cast<const char *>(value)[at];
    static_cast<char *>(old)[at] = static_cast<char *>(object)[at];
    static_cast<char *>(object)[at] = incoming;
  }
}

INLINE bool wideReplace(uint64_t size, void *object, void *expected, const void *value, int32_t,
                        int32_t) {
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  const WideLock held(object);
  bool same = true;
  for (uint64_t at = 0; at < size; ++at)
    same &= static_cast<char *>(object)[at] == static_cast<char *>(expected)[at];
  if (same)
    __builtin_memcpy(object, value, size);
  else
    __builtin_memcpy(expected, object, size);
  return same;
}
}
