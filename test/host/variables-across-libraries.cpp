// What the loader makes one variable on the host is one on the device, and nothing else is.
// DEFINE: %{library} = %offload-cxx -fPIC -shared -DLIBRARY %s
// RUN: %{library} -DPROBE=linked -o %t.linked.so && %{library} -DPROBE=opened -o %t.opened.so
// RUN: %offload-cxx -rdynamic %s %t.linked.so -o %t
// RUN: %run %t %t.opened.so
#include "check.h"

#include <dlfcn.h>
#include <omp.h>

#ifndef PROBE
#define PROBE own
#endif

#pragma omp begin declare target
// NOLINTBEGIN(misc-use-internal-linkage)
#ifdef LIBRARY
int plain = -1;
#else
int plain = 10;
#endif
inline int row[3] = {20, 21, 22};
static int *rowEnd = row + 3;
static int separate = 30;
// NOLINTEND(misc-use-internal-linkage)

template <class T>
struct Counter {
  static T count;
};
template <class T>
T Counter<T>::count = 40;

struct Constructed {
  Constructed() : value(plain == 10 ? 50 : 0) {}
  int value;
};
inline Constructed constructed;

inline int &local() {
  static int value = 60;
  return value;
}
#pragma omp end declare target

struct Seen {
  int plain, last, separate, count, constructed, local;
  void *address;
};

/// Gives each variable's value on the device, and adds one to it.
extern "C" Seen PROBE() {
  Seen seen{};
#pragma omp target map(from : seen)
  seen = {plain++,
          rowEnd[-1]++,
          separate++,
          Counter<int>::count++,
          constructed.value++,
          local()++,
          omp_is_initial_device() ? nullptr : &plain};
  return seen;
}

#ifndef LIBRARY
extern "C" Seen linked();

static void expect(Seen seen, int separateCalls) {
  static int calls = 0;
  CHECK(seen.plain == 10 + calls && seen.last == 22 + calls && seen.count == 40 + calls);
  CHECK(seen.constructed == 50 + calls && seen.local == 60 + calls);
  CHECK(seen.separate == 30 + separateCalls);
  CHECK(seen.address == omp_get_mapped_ptr(&plain, 0));
  calls++;
}

int main(int, char **argv) {
  expect(linked(), 0);
  expect(own(), 0);
  for (int round = 0; round < 2; round++) {
    void *library = dlopen(argv[1], RTLD_NOW);
    CHECK(library);
    expect(reinterpret_cast<Seen (*)()>(dlsym(library, "opened"))(), 0);
    CHECK(dlclose(library) == 0);
  }
  expect(own(), 1);
#pragma omp target update from(plain)
  CHECK(plain == 15);
  plain = 100;
#pragma omp target update to(plain)
  CHECK(linked().plain == 100 && own().plain == 101);
}
#endif
