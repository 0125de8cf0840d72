// C++ for which stock clang emits no device code, or the wrong code.
// RUN: %offload-cxx -std=c++20 -g %s -o %t
// RUN: %run %t
#include "Inputs/expect.h"

#include <compare>
#include <complex>
#include <memory>
#include <random>

struct Base {
  explicit Base(int *log);
  virtual ~Base();
  int *log;
};
Base::Base(int *log) : log(log) { *log += 1; }
Base::~Base() { *log += 10; }

template <class T>
struct Derived : virtual Base {
  explicit Derived(int *log);
  ~Derived() override;
};
template <class T>
Derived<T>::Derived(int *log) : Base(log) {
  *log += 100;
}
template <class T>
Derived<T>::~Derived() {
  *log += 1000;
}

struct Version {
  int number;
  float part;
  auto operator<=>(const Version &) const = default;
};

struct Table {
  static constexpr int squares[] = {0, 1, 4, 9};
};
const char *const names[] = {"zero", "one"};
static int lookUp(int i) { return Table::squares[i] + names[i % 2][0]; }

#pragma omp begin declare target
int sparse[1000] = {1, 2};
union {
  char small;
  double large;
} overlaid = {3};
#pragma omp end declare target
struct Padded {
  double *pointer = nullptr;
  unsigned bits : 3 = 5;
};
static Padded padded;
#pragma omp declare target(padded)

static double draw(int seed) {
  std::mt19937 engine(seed);
  std::ranlux24_base narrow(seed);
  return std::normal_distribution<double>(1, 2)(engine) +
         std::uniform_real_distribution<float>()(narrow) +
         static_cast<double>(std::uniform_real_distribution<long double>()(narrow)) +
         std::poisson_distribution<int>(30)(engine);
}

int main(int argc, char **) {
  const int one = argc;
#pragma omp target
  {
    int log = 0;
    {
      const std::shared_ptr<Base> owner = std::make_shared<Derived<int>>(&log);
      const std::weak_ptr<Base> watcher = owner;
      EXPECT(watcher.lock().use_count() == 2 && log == 101);
    }
    EXPECT(log == 1111);
#ifndef __clang_analyzer__ // clang-tidy runs without our plugin.
    EXPECT(*Base(&log).log == 1112);
#endif
    EXPECT(Version{one, 2} < Version{1, 3} && (one <=> 1) == std::strong_ordering::equal);
    EXPECT(lookUp(one + 2) == 9 + 'o');
    EXPECT(sparse[one] == 2 && overlaid.small == 3 && padded.bits == 5);
  }
  VERIFY();

  const double expected = draw(one);
#pragma omp target
  {
    using namespace std::complex_literals;
    EXPECT((1.0 * one + 2.0i) * 1i == std::complex<double>(-2, 1) && (0.5if).imag() == 0.5F);
    EXPECT(std::abs(draw(one) - expected) < 1e-9);
  }
  VERIFY();
}
