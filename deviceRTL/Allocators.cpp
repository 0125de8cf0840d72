// OpenMP's allocators. Every memory space is the heap; the traits that a program can observe are
// kept: alignment, pool size and fallback.
#include "Atomic.h"
#include "Heap.h"
#include "State.h"

using namespace ompspirv;

namespace {

// The numbers of omp.h.
enum TraitKey : int32_t { Alignment = 2, PoolSize = 4, Fallback = 5, FallbackAllocator = 6 };
enum FallbackValue : uint64_t { ToDefault = 11, ToNull = 12, ToAbort = 13, ToAllocator = 14 };
constexpr uint64_t defaultAllocator = 1;
constexpr uint64_t lastPredefined = 1024;
constexpr uint64_t defaultTrait = UINT64_MAX;

struct Trait {
  TraitKey key;
  uint64_t value;
};

struct Allocator {
  uint64_t alignment = 1;
  uint64_t poolBytes = UINT64_MAX;
  uint64_t usedBytes = 0;
  uint64_t fallback = ToDefault;
  uint64_t fallbackAllocator = 0;
};

/// Stored just before each allocation, because omp_free need not be told the allocator.
struct Receipt {
  void *block;
  Allocator *pool;
  uint64_t bytes;
  uint64_t handle;
};

Receipt &receiptOf(void *memory) { return static_cast<Receipt *>(memory)[-1]; }

/// Gives what the pool had in use before.
uint64_t charge(Allocator &pool, uint64_t bytes) {
  if (__omp_spirv_has_wide_atomics())
    return atomic::add(&pool.usedBytes, bytes);
  const uint64_t high = atomic::load(atomic::highHalf(&pool.usedBytes));
  return high << 32 | atomic::addByHalves(&pool.usedBytes, bytes);
}

void *allocateFrom(Allocator *pool, uint64_t bytes, uint64_t alignment) {
  const uint64_t front = roundUp(sizeof(Receipt), alignment);
  const bool fits = pool == nullptr || charge(*pool, bytes) + bytes <= pool->poolBytes;
  auto *block = static_cast<char *>(
      fits && bytes < maxHeapBytes ? heap::allocate(front + bytes, alignment) : nullptr);
  if (block == nullptr) {
    if (pool != nullptr)
      charge(*pool, -bytes);
    return nullptr;
  }
  receiptOf(block + front) = {block, pool, bytes, 0};
  return block + front;
}

} // namespace

extern "C" {

uint64_t omp_get_default_allocator() {
  const uint64_t chosen = thisThread().task.controls.allocator;
  return chosen != 0 ? chosen : defaultAllocator;
}

void omp_set_default_allocator(uint64_t handle) { thisThread().task.controls.allocator = handle; }

uint64_t omp_init_allocator(uint64_t, int32_t traitCount, const Trait *traits) {
  Allocator wanted;
  for (const Trait *trait = traits; trait != traits + traitCount; ++trait) {
    if (trait->value == defaultTrait)
      continue;
    if (trait->key == Alignment)
      wanted.alignment = trait->value;
    else if (trait->key == PoolSize)
      wanted.poolBytes = trait->value;
    else if (trait->key == Fallback)
      wanted.fallback = trait->value;
    else if (trait->key == FallbackAllocator)
      wanted.fallbackAllocator = trait->value;
  }
  auto *allocator = static_cast<Allocator *>(heap::allocate(sizeof(Allocator)));
  if (allocator != nullptr)
    *allocator = wanted;
  return reinterpret_cast<uint64_t>(allocator);
}

void omp_destroy_allocator(uint64_t handle) {
  if (handle > lastPredefined)
    heap::release(reinterpret_cast<void *>(handle));
}

void *omp_aligned_alloc(uint64_t alignment, uint64_t bytes, uint64_t handle) {
  if (bytes == 0)
    return nullptr;
  if (handle == 0)
    handle = omp_get_default_allocator();
  alignment = max(alignment, heap::defaultAlignment);
  for (uint64_t next = handle;;) {
    auto *pool = reinterpret_cast<Allocator *>(next > lastPredefined ? next : 0);
    if (pool != nullptr)
      alignment = max(alignment, pool->alignment);
    if (void *memory = allocateFrom(pool, bytes, alignment)) {
      receiptOf(memory).handle = handle;
      return memory;
    }
    if (pool == nullptr || pool->fallback == ToNull)
      return nullptr;
    if (pool->fallback == ToAbort)
      fail("an allocator with the fallback omp_atv_abort_fb has no room for %lu bytes", bytes);
    next = pool->fallback == ToAllocator ? pool->fallbackAllocator : defaultAllocator;
  }
}

void *omp_alloc(uint64_t bytes, uint64_t handle) { return omp_aligned_alloc(1, bytes, handle); }

void *omp_aligned_calloc(uint64_t alignment, uint64_t count, uint64_t size, uint64_t handle) {
  uint64_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes))
    return nullptr;
  void *memory = omp_aligned_alloc(alignment, bytes, handle);
  return memory != nullptr ? __builtin_memset(memory, 0, bytes) : nullptr;
}

void *omp_calloc(uint64_t count, uint64_t size, uint64_t handle) {
  return omp_aligned_calloc(1, count, size, handle);
}

void omp_free(void *memory, uint64_t) {
  if (memory == nullptr)
    return;
  const Receipt receipt = receiptOf(memory);
  if (receipt.pool != nullptr)
    charge(*receipt.pool, -receipt.bytes);
  heap::release(receipt.block);
}

void *omp_realloc(void *old, uint64_t bytes, uint64_t handle, uint64_t) {
  if (old == nullptr)
    return omp_alloc(bytes, handle);
  void *memory = omp_alloc(bytes, handle != 0 ? handle : receiptOf(old).handle);
  if (memory != nullptr)
    __builtin_memcpy(memory, old, min(bytes, receiptOf(old).bytes));
  if (memory != nullptr || bytes == 0)
    omp_free(old, 0);
  return memory;
}

void *__kmpc_aligned_alloc(int32_t, uint64_t alignment, uint64_t bytes, uint64_t handle) {
  void *memory = omp_aligned_alloc(alignment, bytes, handle);
  // The code that clang writes for `allocate` would use a null pointer without checking.
  if (memory == nullptr && bytes != 0)
    fail("no room for an allocated variable of %lu bytes; raise LIBOMPTARGET_HEAP_SIZE", bytes);
  return memory;
}

void *__kmpc_alloc(int32_t, uint64_t bytes, void *handle) {
  return __kmpc_aligned_alloc(0, 1, bytes, reinterpret_cast<uint64_t>(handle));
}

void __kmpc_free(int32_t, void *memory, void *) { omp_free(memory, 0); }

void *__kmpc_init_allocator(int32_t, void *, int32_t traitCount, const Trait *traits) {
  return reinterpret_cast<void *>(omp_init_allocator(0, traitCount, traits));
}

void __kmpc_destroy_allocator(int32_t, void *handle) {
  omp_destroy_allocator(reinterpret_cast<uint64_t>(handle));
}
}
