// Shuffles and votes. A warp is 32 consecutive threads on every device; see deviceRTL/Warps.cpp.
// Masks have 64 bits, as on AMD's cards, of which the upper half means nothing here.
#pragma once

static constexpr int warpSize = 32;

namespace __hip {

typedef unsigned long long Mask;

/// The mask for an operation that names none. The device linker works it out.
__device__ unsigned presentLanes() __asm__("__omp_spirv_active_lanes");
__device__ void syncLanes(unsigned mask) __asm__("__hip_spirv_sync_lanes");
__device__ Mask ballot(Mask mask, int holds) __asm__("ompx_ballot_sync");
__device__ unsigned shuffleWord(unsigned mask, unsigned value,
                                unsigned lane) __asm__("__hip_spirv_shuffle_32");
__device__ Mask shuffleWord(unsigned mask, Mask value,
                            unsigned lane) __asm__("__hip_spirv_shuffle_64");

__HIP_DEVICE unsigned lane() { return threadInBlock() % warpSize; }

/// The words in which a value travels.
template <class T>
struct Words {
  typename std::conditional<sizeof(T) <= 4, unsigned, Mask>::type all[(sizeof(T) + 7) / 8];
};

template <class T>
__HIP_DEVICE T shuffle(Mask mask, T value, unsigned source) {
  Words<T> words = {};
  __builtin_memcpy(&words, &value, sizeof value);
#pragma unroll
  for (auto &word : words.all)
    word = shuffleWord(mask, word, source);
  __builtin_memcpy((void *)&value, &words, sizeof value);
  return value;
}

/// The lanes whose value has the same bits as the caller's. Each round settles one value.
template <class T>
__HIP_DEVICE Mask matching(Mask mask, T value) {
  Mask own = 0;
  for (unsigned left = ballot(mask, true); left != 0;) {
    const T other = shuffle(mask, value, __builtin_ctz(left));
    Words<T> mine = {}, theirs = {};
    __builtin_memcpy(&mine, &value, sizeof value);
    __builtin_memcpy(&theirs, &other, sizeof other);
    const bool isSame = mine.all[0] == theirs.all[0];
    const Mask same = ballot(mask, isSame);
    own = isSame ? same : own;
    left &= ~same;
  }
  return own;
}

template <class T, class Combine>
__HIP_DEVICE T reduce(Mask mask, T value, Combine combine) {
  unsigned left = ballot(mask, true);
  if (left == ~0U) {
#pragma unroll
    for (unsigned distance = warpSize / 2; distance != 0; distance /= 2)
      value = combine(value, shuffle(mask, value, lane() ^ distance));
    return value;
  }
  T all = shuffle(mask, value, __builtin_ctz(left));
  while ((left &= left - 1) != 0)
    all = combine(all, shuffle(mask, value, __builtin_ctz(left)));
  return all;
}

} // namespace __hip

__HIP_DEVICE unsigned __lane_id() { return __hip::lane(); }
__HIP_DEVICE void __syncwarp(__hip::Mask mask = __hip::presentLanes()) { __hip::syncLanes(mask); }

__HIP_DEVICE __hip::Mask __ballot_sync(__hip::Mask mask, int holds) {
  return __hip::ballot(mask, holds);
}
__HIP_DEVICE int __any_sync(__hip::Mask mask, int holds) { return __ballot_sync(mask, holds) != 0; }
__HIP_DEVICE int __all_sync(__hip::Mask mask, int holds) { return !__any_sync(mask, !holds); }
__HIP_DEVICE __hip::Mask __ballot(int holds) { return __ballot_sync(__hip::presentLanes(), holds); }
__HIP_DEVICE __hip::Mask __ballot64(int holds) { return __ballot(holds); }
__HIP_DEVICE int __any(int holds) { return __ballot(holds) != 0; }
__HIP_DEVICE int __all(int holds) { return !__any(!holds); }
__HIP_DEVICE __hip::Mask __activemask() { return __ballot(true); }

// `width` splits the warp into parts. A lane whose source lies outside its part keeps its own
// value, except that `xor` may read from an earlier part.
template <class T>
__HIP_DEVICE T __shfl_sync(__hip::Mask mask, T value, int source, int width = warpSize) {
  return __hip::shuffle(mask, value, (__lane_id() & -width) | (source & (width - 1) & 31));
}
template <class T>
__HIP_DEVICE T __shfl_up_sync(__hip::Mask mask, T value, unsigned distance, int width = warpSize) {
  const unsigned own = __lane_id();
  return __hip::shuffle(mask, value, distance <= (own & (width - 1)) ? own - distance : own);
}
template <class T>
__HIP_DEVICE T __shfl_down_sync(__hip::Mask mask, T value, unsigned distance,
                                int width = warpSize) {
  const unsigned own = __lane_id();
  return __hip::shuffle(mask, value, distance <= (~own & (width - 1) & 31) ? own + distance : own);
}
template <class T>
__HIP_DEVICE T __shfl_xor_sync(__hip::Mask mask, T value, int bits, int width = warpSize) {
  const unsigned own = __lane_id();
  const unsigned other = own ^ bits;
  return __hip::shuffle(mask, value, other <= ((own | (width - 1)) & 31) ? other : own);
}

#define __HIP_UNMASKED(name, Argument)                                                             \
  template <class T>                                                                               \
  __HIP_DEVICE T name(T value, Argument argument, int width = warpSize) {                          \
    return name##_sync(__hip::presentLanes(), value, argument, width);                             \
  }
__HIP_UNMASKED(__shfl, int)
__HIP_UNMASKED(__shfl_up, unsigned)
__HIP_UNMASKED(__shfl_down, unsigned)
__HIP_UNMASKED(__shfl_xor, int)
#undef __HIP_UNMASKED

template <class T>
__HIP_DEVICE __hip::Mask __match_any_sync(__hip::Mask mask, T value) {
  static_assert(sizeof value <= 8, "a match takes at most 8 bytes");
  return __hip::matching(mask, value);
}
template <class T>
__HIP_DEVICE __hip::Mask __match_all_sync(__hip::Mask mask, T value, int *allMatch) {
  const __hip::Mask same = __match_any_sync(mask, value);
  *allMatch = same == __ballot_sync(mask, true);
  return *allMatch ? same : 0;
}
template <class T>
__HIP_DEVICE __hip::Mask __match_any(T value) {
  return __match_any_sync(__hip::presentLanes(), value);
}
template <class T>
__HIP_DEVICE __hip::Mask __match_all(T value, int *allMatch) {
  return __match_all_sync(__hip::presentLanes(), value, allMatch);
}

#define __HIP_REDUCTION(name, expression)                                                          \
  template <class T>                                                                               \
  __HIP_DEVICE T __reduce_##name##_sync(__hip::Mask mask, T value) {                               \
    return __hip::reduce(mask, value, [](T a, T b) { return T(expression); });                     \
  }
__HIP_REDUCTION(add, a + b)
__HIP_REDUCTION(min, __hip::least(a, b))
__HIP_REDUCTION(max, __hip::greatest(a, b))
__HIP_REDUCTION(and, (a & b))
__HIP_REDUCTION(or, a | b)
__HIP_REDUCTION(xor, a ^ b)
#undef __HIP_REDUCTION
