// Kernels use the device's copy of what closures, references and `this` lead to.
// RUN: %offload-cxx %s -o %t && %run %t
#include "check.h"

#include <cstdint>
#include <omp.h>
#include <vector>

constexpr int n = 4;

/// Runs `work` with `values` mapped, which must raise each by 1 in the device's copy.
template <class Work>
bool raises(int *values, Work work) {
  for (int i = 0; i < n; i++)
    values[i] = 1;
#pragma omp target data map(values[ : values != nullptr ? n : 0]) // Clang fails on this branch.
  work();
  return values[0] == 2 && values[n - 1] == 2;
}

static int step() { return 1 + omp_is_initial_device(); }

template <class Body>
void forEach(Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    body(i);
}

template <class T>
struct Span {
  T *data;
  T &operator[](int index) const { return data[index]; }
};

inline void closures(int *p) {
  CHECK(raises(p, [&] { forEach([&](int i) { p[i] += step(); }); }));

  int amount = 1, last = 0;
  uintptr_t seen = 0;
  const auto inner = [&](auto i) {
    p[i] += amount * step();
    if (i == n - 1)
      last = i, seen = reinterpret_cast<uintptr_t>(&amount);
  };
  CHECK(raises(p, [&] { forEach([&](int i) { inner(i); }); }));
  CHECK(last == n - 1 && seen != reinterpret_cast<uintptr_t>(&amount));
  CHECK(raises(p, [&] { forEach([inner](int i) { inner(i); }); }));

  const Span<int> span{p};
  CHECK(raises(p, [&] { forEach([=](int i) { span[i] += step(); }); }));
  CHECK(raises(p, [&] { forEach([&](int i) { span[i] += step(); }); }));

  std::vector<int> vector(n);
  CHECK(raises(vector.data(),
               [&] { forEach([&](int i) { vector[i] += vector.size() == n ? step() : 0; }); }));

  const auto local = [&](int i) { p[i] += amount * step(); };
#pragma omp target map(p[ : n])
  local(0);
  CHECK(p[0] == 3);
}

struct Counted {
  int calls = 0;
};

struct Buffer : Counted {
  int *data;
  int *&alias;
  int size = n;

  void raise(int i) const { data[i] += step(); }
  void count() { calls += size; }

  void check() {
    const auto holdsRegion = [this] {
#pragma omp target
      for (int i = 0; i < size; i++)
        data[i] += step();
    };
    CHECK(raises(data, holdsRegion));
    CHECK(raises(data, [this] { forEach([this](int i) { raise(i); }); }));
    CHECK(raises(data, [this] { forEach([*this](int i) { raise(i); }); }));
    CHECK(raises(data, [this] { throughReference(); }));
  }

  void throughReference() {
#pragma omp target
    for (int i = 0; i < size; i++)
      alias[i] += step();
  }
};

/// The region names one member, and the function that it calls uses others.
struct Scaler {
  int input = 2, factor = 3, output = 0;
  int *extra = nullptr;

  void scale(int value) { output = value * factor * step() + extra[1]; }
  void run() {
#pragma omp target map(to : extra[ : 2])
    scale(input);
  }
};

struct Table {
  int before = 0, values[2] = {};

  void fill() {
#pragma omp target data map(values) use_device_addr(values)
    {
      int *onDevice = values;
#pragma omp target is_device_ptr(onDevice)
      onDevice[1] = step();
    }
    CHECK(values[0] == 0 && values[1] == 1);
  }
};

static void deferred() {
  int table[2] = {1, 2}, seen[2] = {}, *out = seen;
  omp_event_handle_t start;
#pragma omp target data map(from : seen)
  {
#pragma omp task detach(start) depend(out : start)
    {
    }
    for (int i = 0; i < 2; i++) {
      const auto store = [out, i](int value) { out[i] = value * step(); };
#pragma omp target nowait firstprivate(table) depend(in : start)
      store(table[1]);
      table[1] += 10;
    }
    omp_fulfill_event(start);
#pragma omp taskwait
  }
  CHECK(seen[0] == 2 && seen[1] == 12);
}

int main() {
  std::vector<int> storage(n);
  int *p = storage.data();
  closures(p);
  Buffer{{}, p, p}.check();

  int extra[2] = {0, 100};
  Scaler scaler{.extra = extra};
  scaler.run();
  CHECK(scaler.output == 106 && scaler.extra == extra);
  Table().fill();
  deferred();
}
