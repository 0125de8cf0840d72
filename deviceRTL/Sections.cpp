// Sums into an array section, through a cache in team memory; see CacheSections.cpp in the linker.
// A short section has several copies there, so that neighbouring threads seldom want the same word.
#include "Atomic.h"

using namespace ompspirv;

namespace {

template <class T>
class Cache {
public:
  INLINE Cache(void *room, uint64_t bytes, void *array, int64_t first, int64_t count)
      : cells(static_cast<T *>(room)), section(static_cast<T *>(array) + first),
        count(static_cast<uint64_t>(count) <= bytes / sizeof(T) ? count : 0) {
    constexpr uint32_t mostCopiesShift = 5;
    const uint32_t fitting = static_cast<uint32_t>(bytes / sizeof(T)) / max(this->count, 1U);
    shift = __omp_spirv_is_cpu_shape()
                ? 0
                : min<uint32_t>(31 - __builtin_clz(fitting | 1), mostCopiesShift);
  }

  INLINE void clear() const {
    for (uint32_t cell = threadNumber(); cell < count << shift; cell += threadCount())
      cells[cell] = 0;
    waitForTeam();
  }

  INLINE void add(uint64_t element, T amount) const {
    if (element >= count)
      atomic::add(&section[element], amount);
    else if (__omp_spirv_is_cpu_shape())
      cells[element] += amount;
    else
      atomic::add(
          &cells[static_cast<uint32_t>(element) << shift | (threadNumber() & ((1U << shift) - 1))],
          amount);
  }

  INLINE void flush() const {
    waitForTeam();
    for (uint32_t element = threadNumber(); element < count; element += threadCount()) {
      T sum = 0;
      // Neighbours start at different copies, which lie in different banks.
      for (uint32_t copy = 0; copy < 1U << shift; ++copy)
        sum += cells[element << shift | ((copy + element) & ((1U << shift) - 1))];
      if (sum != 0)
        atomic::add(&section[element], sum);
    }
  }

private:
  INLINE static void waitForTeam() {
    if (!__omp_spirv_is_cpu_shape())
      __omp_spirv_barrier();
  }

  T *cells;
  T *section;
  uint32_t count; ///< 0 if the section does not fit.
  uint32_t shift;
};

/// Calls `use` with a value of that type, which has the bits.
template <class Use>
INLINE inline void withType(Element element, uint64_t bits, Use use) {
  if (element == Element::Int32)
    use(static_cast<uint32_t>(bits));
  else if (element == Element::Int64)
    use(bits);
  else if (element == Element::Float)
    use(__builtin_bit_cast(float, static_cast<uint32_t>(bits)));
  else
    use(__builtin_bit_cast(double, bits));
}

} // namespace

#define CACHE Cache<decltype(value)>(room, bytes, array, first, count)
#define WITH_VALUE [=](auto value) __attribute__((always_inline))

extern "C" {

void __omp_spirv_clear_cache(void *room, uint64_t bytes, Element element, void *array,
                             int64_t first, int64_t count) {
  withType(element, 0, WITH_VALUE { CACHE.clear(); });
}

void __omp_spirv_add_through_cache(void *room, uint64_t bytes, Element element, void *array,
                                   int64_t first, int64_t count, int64_t index, uint64_t bits) {
  withType(element, bits, WITH_VALUE { CACHE.add(index - first, value); });
}

void __omp_spirv_flush_cache(void *room, uint64_t bytes, Element element, void *array,
                             int64_t first, int64_t count) {
  withType(element, 0, WITH_VALUE { CACHE.flush(); });
}
}
