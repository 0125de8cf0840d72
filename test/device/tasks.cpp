// Task reductions, taskloop's clauses, untied and final tasks, and private objects.
// RUN: %offload-cxx -std=c++20 %s -o %t -fopenmp-version=52
// RUN: %run %t
#include "Inputs/expect.h"

struct Counted {
  int *alive;
  explicit Counted(int *alive) : alive(alive) { ++*alive; }
  Counted(const Counted &other) : Counted(other.alive) {}
  ~Counted() { --*alive; }
};

int main() {
#pragma omp target thread_limit(4)
  {
    int sum = 0, everyones = 0, pieces = 0, last = 0, alive = 0, parts = 0;
#pragma omp parallel reduction(task, + : everyones)
    {
#pragma omp task in_reduction(+ : everyones)
      everyones += omp_in_explicit_task();
#pragma omp single
      {
#pragma omp taskgroup task_reduction(+ : sum)
        for (int i = 1; i <= 10; i++) {
#pragma omp task in_reduction(+ : sum)
          sum += i;
        }
        bool isFirst = true;
#pragma omp taskloop num_tasks(7) firstprivate(isFirst) lastprivate(last) reduction(+ : pieces)
        for (int i = 100; i > 0; i -= 3) {
          pieces += isFirst;
          isFirst = false;
          last = i;
        }
        const Counted object(&alive);
#pragma omp task untied final(true) firstprivate(object)
        {
          EXPECT(*object.alive == 2 && omp_in_final());
          parts++;
#pragma omp taskyield
          parts++;
        }
#pragma omp taskwait
      }
    }
    EXPECT(everyones == 4 && sum == 55 && pieces == 7 && last == 1 && alive == 0 && parts == 2);
  }
  VERIFY();
}
