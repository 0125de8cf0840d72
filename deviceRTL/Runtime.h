// What every part of the device runtime uses.
#pragma once

#include "Linker.h"

#include <stddef.h>
#include <stdint.h>

/// For entries that take a callback or a size, which the linker needs to see as constants.
#define INLINE [[gnu::always_inline]]

/// Clang's source location, which the runtime does not read.
struct Ident;

namespace ompspirv {

INLINE inline uint64_t field(LaunchField which) { return __omp_spirv_launch_field(which); }

template <class T>
INLINE inline T *fieldPointer(LaunchField which) {
  return reinterpret_cast<T *>(field(which));
}

inline bool inTeam() { return __omp_spirv_place() == Place::Team; }
inline bool inSerialPart() { return __omp_spirv_place() == Place::Serial; }

/// In the innermost region.
inline uint32_t threadNumber() { return inTeam() ? __omp_spirv_thread_number() : 0; }
inline uint32_t threadCount() { return inTeam() ? __omp_spirv_team_size() : 1; }

inline uint32_t teamCount() { return static_cast<uint32_t>(field(LaunchField::Teams)); }
inline uint32_t launchedThreads() { return static_cast<uint32_t>(field(LaunchField::Threads)); }

template <class T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}

constexpr uint64_t roundUp(uint64_t value, uint64_t powerOfTwo) {
  return (value + powerOfTwo - 1) & ~(powerOfTwo - 1);
}

/// Stops this thread and fails the launch. The arguments are those of a printf format.
[[noreturn]] void failWith(const char *format, const uint64_t *arguments);

template <class... Arguments>
[[noreturn]] void fail(const char *format, Arguments... arguments) {
  const uint64_t slots[] = {(uint64_t)arguments..., 0};
  failWith(format, slots);
}

} // namespace ompspirv
