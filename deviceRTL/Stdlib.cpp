// <stdlib.h> and the allocation functions of C++.
#include "Heap.h"

using namespace ompspirv;

// NOLINTBEGIN(bugprone-std-namespace-modification): this is the device's standard library.
namespace std {
enum class align_val_t : size_t {};
struct nothrow_t {};
extern const nothrow_t nothrow;
const nothrow_t nothrow{};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

namespace {
template <class T>
struct Division {
  T quotient;
  T remainder;
};

constexpr int32_t outOfMemory = 12;
} // namespace

extern "C" {

void *malloc(size_t bytes) { return heap::allocate(bytes); }
void *aligned_alloc(size_t alignment, size_t bytes) { return heap::allocate(bytes, alignment); }
void free(void *memory) { heap::release(memory); }

/// Fortran's. A thread's copy of an allocatable array starts out on its stack.
void __omp_spirv_deallocate(void *memory) {
  if (heap::holds(memory))
    heap::release(memory);
}

int32_t posix_memalign(void **memory, size_t alignment, size_t bytes) {
  *memory = heap::allocate(bytes, alignment);
  return *memory != nullptr ? 0 : outOfMemory;
}

void *calloc(size_t count, size_t size) {
  size_t bytes = 0;
  void *memory = __builtin_mul_overflow(count, size, &bytes) ? nullptr : heap::allocate(bytes);
  return memory != nullptr ? __builtin_memset(memory, 0, bytes) : nullptr;
}

void *realloc(void *old, size_t bytes) {
  if (old != nullptr && bytes <= heap::usableBytes(old)) {
    heap::noteInUse(old, bytes, heap::usableBytes(old));
    return old;
  }
  void *memory = heap::allocate(bytes);
  if (memory != nullptr && old != nullptr) {
    __builtin_memcpy(memory, old, heap::usableBytes(old));
    heap::release(old);
  }
  return memory;
}

int32_t abs(int32_t value) { return value < 0 ? -value : value; }
int64_t labs(int64_t value) { return value < 0 ? -value : value; }
int64_t llabs(int64_t value) { return labs(value); }
int64_t imaxabs(int64_t value) { return labs(value); }
Division<int32_t> div(int32_t a, int32_t b) { return {a / b, a % b}; }
Division<int64_t> ldiv(int64_t a, int64_t b) { return {a / b, a % b}; }
Division<int64_t> lldiv(int64_t a, int64_t b) { return ldiv(a, b); }

[[noreturn]] void abort() { fail("abort was called"); }
[[noreturn]] void exit(int32_t status) { fail("exit(%d) was called on the device", status); }
}

#define DEFINE_ALLOCATION(NEW, DELETE)                                                             \
  void *operator NEW(size_t bytes) { return heap::allocateOrFail(bytes); }                         \
  void *operator NEW(size_t bytes, std::align_val_t alignment) {                                   \
    return heap::allocateOrFail(bytes, static_cast<size_t>(alignment));                            \
  }                                                                                                \
  void *operator NEW(size_t bytes, const std::nothrow_t &) noexcept {                              \
    return heap::allocate(bytes);                                                                  \
  }                                                                                                \
  void operator DELETE(void *memory) noexcept { heap::release(memory); }                           \
  void operator DELETE(void *memory, size_t) noexcept { heap::release(memory); }                   \
  void operator DELETE(void *memory, std::align_val_t) noexcept { heap::release(memory); }         \
  void operator DELETE(void *memory, size_t, std::align_val_t) noexcept { heap::release(memory); } \
  void operator DELETE(void *memory, const std::nothrow_t &) noexcept { heap::release(memory); }

DEFINE_ALLOCATION(new, delete)
DEFINE_ALLOCATION(new[], delete[])
