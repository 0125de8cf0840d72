// Each atomic form on each scalar type, with neighbours that a narrow atomic must not disturb.
// RUN: %offload-cxx -std=c++20 %s -o %t -fopenmp-version=51 -latomic
// RUN: %run %t
#include "Inputs/expect.h"

#include <atomic>

constexpr int threads = 60;

template <class T>
struct Cells {
  T sum = 0, down = threads, product = 1, most = 0, swapped = 0, ticket = 0, written = 0;
  int tickets = 0;

  void update(int self) {
    const T value = self;
    T old;
#pragma omp atomic
    sum += T(2);
#pragma omp atomic seq_cst
    down = down - T(1);
#pragma omp atomic
    product *= T(self < 6 ? 2 : 1);
#pragma omp atomic compare
    most = most < value ? value : most;
#pragma omp atomic capture
    {
      old = swapped;
      swapped = T(1);
    }
#pragma omp atomic
    tickets += old == 0 ? 1000000 : 0;
#pragma omp atomic capture
    old = ticket++;
#pragma omp atomic
    tickets += int(old);
#pragma omp atomic write
    written = T(7);
  }

  [[nodiscard]] bool isRight() const {
    return sum == 2 * threads && down == 0 && product == 64 && most == threads - 1 &&
           tickets == 1000000 + threads * (threads - 1) / 2 && written == 7;
  }
};

template <class... Types>
struct All : Cells<Types>... {
  void update(int self) { (Cells<Types>::update(self), ...); }
  [[nodiscard]] bool isRight() const { return (Cells<Types>::isRight() && ...); }
};

int main() {
  All<signed char, unsigned short, int, unsigned long, float, double> all;
  unsigned char bits = 0;
  int winners = 0, winner = -1;
  std::atomic<long> standard = 0;
#pragma omp target teams distribute parallel for num_teams(5)                                      \
    map(all, bits, winner, winners, standard)
  for (int self = 0; self < threads; self++) {
    EXPECT(standard.fetch_add(3) % 3 == 0);
    all.update(self);
#pragma omp atomic
    bits |= 1 << self % 7;
    int won;
#pragma omp atomic compare capture
    {
      won = winner == -1;
      if (won) {
        winner = self;
      }
    }
#pragma omp atomic
    winners += won;
  }
  VERIFY();
  CHECK(all.isRight() && bits == 127 && winners == 1 && winner >= 0 && standard == 3 * threads);
}
