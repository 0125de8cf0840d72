// Atomics are relaxed, and have the device's scope whichever their names ask for.
#pragma once

namespace __hip {

template <class T>
__HIP_DEVICE T compareAndSwap(T *cell, T expected, T value) {
  __atomic_compare_exchange(cell, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class T>
__HIP_DEVICE T exchange(T *cell, T value) {
  T old;
  __atomic_exchange(cell, &value, &old, __ATOMIC_RELAXED);
  return old;
}

/// Devices have no minimum and maximum for real numbers. Most calls change nothing, and only load.
template <class T, class IsBetter>
__HIP_DEVICE T improve(T *cell, T value, IsBetter isBetter) {
  T seen;
  __atomic_load(cell, &seen, __ATOMIC_RELAXED);
  while (isBetter(value, seen) && !__atomic_compare_exchange(cell, &seen, &value, false,
                                                             __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return seen;
}

// With the largest limit these two wrap as plain addition does, which devices do much faster.
__HIP_DEVICE unsigned increment(unsigned *cell, unsigned limit) {
  return limit == ~0U ? __atomic_fetch_add(cell, 1, __ATOMIC_RELAXED)
                      : __atomic_fetch_uinc(cell, limit, __ATOMIC_RELAXED);
}
__HIP_DEVICE unsigned decrement(unsigned *cell, unsigned limit) {
  return limit == ~0U ? __atomic_fetch_sub(cell, 1, __ATOMIC_RELAXED)
                      : __atomic_fetch_udec(cell, limit, __ATOMIC_RELAXED);
}

} // namespace __hip

// clang-format off
#define __HIP_UPDATE(name, operation, T) \
  __HIP_DEVICE T name(T *cell, T value) { \
    return __atomic_fetch_##operation(cell, value, __ATOMIC_RELAXED); \
  }
#define __HIP_SWAP(S, T) \
  __HIP_DEVICE T atomicCAS##S(T *cell, T expected, T value) { \
    return __hip::compareAndSwap(cell, expected, value); \
  }
#define __HIP_OF_NUMBER(S, T) \
  __HIP_UPDATE(atomicAdd##S, add, T) __HIP_UPDATE(atomicSub##S, sub, T) \
  __HIP_SWAP(S, T) \
  __HIP_DEVICE T atomicExch##S(T *cell, T value) { return __hip::exchange(cell, value); }
#define __HIP_EXTREMES(least, greatest, T) \
  __HIP_DEVICE T least(T *cell, T value) { \
    return __hip::improve(cell, value, [](T a, T b) { return a < b || b != b; }); \
  } \
  __HIP_DEVICE T greatest(T *cell, T value) { \
    return __hip::improve(cell, value, [](T a, T b) { return a > b || b != b; }); \
  }
#define __HIP_OF_INTEGER(S, T) \
  __HIP_UPDATE(atomicMin##S, min, T) __HIP_UPDATE(atomicMax##S, max, T) \
  __HIP_OF_NUMBER(S, T) __HIP_UPDATE(atomicAnd##S, and, T) __HIP_UPDATE(atomicOr##S, or, T) \
  __HIP_UPDATE(atomicXor##S, xor, T)
#define __HIP_ATOMICS(S) \
  __HIP_OF_INTEGER(S, int) __HIP_OF_INTEGER(S, unsigned) __HIP_OF_INTEGER(S, unsigned long) \
  __HIP_OF_INTEGER(S, unsigned long long) __HIP_OF_NUMBER(S, float) __HIP_OF_NUMBER(S, double) \
  __HIP_UPDATE(atomicMin##S, min, long long) __HIP_UPDATE(atomicMax##S, max, long long) \
  __HIP_EXTREMES(atomicMin##S, atomicMax##S, float) \
  __HIP_EXTREMES(atomicMin##S, atomicMax##S, double) __HIP_SWAP(S, unsigned short) \
  __HIP_DEVICE unsigned atomicInc##S(unsigned *cell, unsigned limit) { \
    return __hip::increment(cell, limit); \
  } \
  __HIP_DEVICE unsigned atomicDec##S(unsigned *cell, unsigned limit) { \
    return __hip::decrement(cell, limit); \
  }
__HIP_ATOMICS() __HIP_ATOMICS(_system) __HIP_ATOMICS(_block)

#define __HIP_OF_REAL(prefix, T) \
  __HIP_UPDATE(prefix##AtomicAdd, add, T) __HIP_EXTREMES(prefix##AtomicMin, prefix##AtomicMax, T)
__HIP_OF_REAL(safe, float) __HIP_OF_REAL(safe, double)
__HIP_OF_REAL(unsafe, float) __HIP_OF_REAL(unsafe, double)
__HIP_DEVICE void atomicAddNoRet(float *cell, float value) { atomicAdd(cell, value); }
// clang-format on

#undef __HIP_OF_REAL
#undef __HIP_ATOMICS
#undef __HIP_OF_INTEGER
#undef __HIP_EXTREMES
#undef __HIP_OF_NUMBER
#undef __HIP_SWAP
#undef __HIP_UPDATE
