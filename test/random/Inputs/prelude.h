// What every generated program starts with. It is built twice: with OpenMP, and without it for the
// right answers. The macros let the second build act out what a directive alone would do.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef __int128 i128;
typedef unsigned __int128 u128;
typedef _BitInt(37) i37;
typedef unsigned _BitInt(37) u37;
typedef unsigned _BitInt(100) u100;
typedef float f32;
typedef double f64;

#ifdef _OPENMP
#include <omp.h>
#include <ompx.h>
#define SERIAL(...)
#define ON_DEVICE(array, copy) array
#define ONCE(who, value) for (int who = (value), who##_once = 1; who##_once; who##_once = 0)
#define EACH_THREAD(who, count) ONCE(who, omp_get_thread_num())
#define EACH_TEAM(who, count) ONCE(who, omp_get_team_num())
#define PER_THREAD(Type, name, count, value) Type name = value
#define OWN(name, who) name
#define SHUFFLE_DOWN(name, who, count, by) (u32) ompx_shfl_down_sync_i(~0U, (int)(name), by, 32)
#else
#define SERIAL(...) __VA_ARGS__
#define ON_DEVICE(array, copy) copy
#define EACH_THREAD(who, count) for (int who = 0; who < (count); who++)
#define EACH_TEAM EACH_THREAD
#define PER_THREAD(Type, name, count, value)                                                       \
  Type name[count];                                                                                \
  EACH_THREAD(name##_owner, count) name[name##_owner] = value
#define OWN(name, who) name[who]
#define SHUFFLE_DOWN(name, who, count, by)                                                         \
  name[(who) % 32 + (by) < 32 && (who) + (by) < (count) ? (who) + (by) : (who)]
#endif

typedef struct {
  u64 sum;
  i16 most;
} Summary;

static inline void merge(Summary *into, const Summary *from) {
  into->sum += from->sum;
  into->most = from->most > into->most ? from->most : into->most;
}

static inline void clear(Summary *summary) {
  summary->sum = 0;
  summary->most = -32768;
}

#pragma omp declare reduction(merged:Summary : merge(&omp_out, &omp_in))                           \
    initializer(clear(&omp_priv))

static inline u64 mix(u64 state, u64 value) {
  state = (state ^ value) * 0x9e3779b97f4a7c15UL;
  return state ^ state >> 29;
}

#pragma omp begin declare target
static const u16 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
i64 setting[2]; // NOLINT(misc-definitions-in-headers): a program is one file.
#pragma omp end declare target

#ifdef __cplusplus
/// A private copy that is used after its destructor reads as zero.
class Tracked {
public:
  explicit Tracked(u64 start) : stored(start) {}
  Tracked(const Tracked &other) : stored(other.stored) {}
  ~Tracked() { stored = 0; }
  [[nodiscard]] u64 value() const { return stored; }

private:
  volatile u64 stored;
};

template <class Body>
void forEach(int count, Body body) {
#pragma omp target teams distribute parallel for
  for (int at = 0; at < count; at++)
    body(at);
}
#endif

static u64 digest;
#define DIGEST(value) (digest = mix(mix(digest, (u64)(i128)(value)), (u64)((i128)(value) >> 64)))

/// Runs the regions from the one that the first argument names, and prints a line for each.
static inline int runRegions(int argc, char **argv, int first, int count,
                             void (*const *regions)(int)) {
#ifdef _OPENMP
  int isHost = 1;
#pragma omp target map(from : isHost)
  isHost = omp_is_initial_device();
  if (isHost)
    return puts("the regions would run on the host");
#endif
  for (int number = argc > 1 ? (int)strtol(argv[1], NULL, 10) : first; number < first + count;
       number++) {
    digest = 0;
    regions[number - first](argc > 2);
    printf("%d %016lx\n", number, digest);
    fflush(stdout);
  }
  return 0;
}
