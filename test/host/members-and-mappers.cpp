// Items as clang really emits them for members, references and nested mappers.
// RUN: %offload-cxx %s -o %t && %run %t
#include "check.h"

#include <omp.h>
#include <vector>

// Clang does not pass the address of a reference member.
struct Accumulator {
  int step;
  int &total;
  double (&history)[4];

  void add() {
#pragma omp target
    total += step + omp_is_initial_device(), history[2] = total;
  }
};

struct Leaf {
  int length;
  int *values;
};
#pragma omp declare mapper(Leaf leaf) map(leaf, leaf.values[0 : leaf.length])

struct Branch {
  char unmapped[24];
  Leaf own;
  Leaf *shared;
};
#pragma omp declare mapper(Branch branch) map(branch.own, branch.shared[0 : 1])

static void references() {
  int total = 1;
  double history[4] = {};
  Accumulator accumulator{5, total, history};
  accumulator.add();
  CHECK(total == 6 && history[2] == 6 && accumulator.step == 5 && &accumulator.total == &total);
}

// More components than the 16 bits of MEMBER_OF can number.
static void nestedMappers() {
  constexpr int count = 20000;
  std::vector<int> values(count, 1);
  int factor = 3;
  Leaf shared{1, &factor};
  std::vector<Branch> storage(count);
  for (int i = 0; i < count; i++)
    storage[i] = {{}, {1, &values[i]}, &shared};
  Branch *branches = storage.data();
  int *all = values.data();

#pragma omp target enter data map(to : all[0 : count])
#pragma omp target enter data map(to : branches[0 : count])
  factor = 7;
#pragma omp target teams distribute parallel for map(always, to : branches[0 : count])
  for (int i = 0; i < count; i++)
    *branches[i].own.values = *branches[i].shared->values * i + omp_is_initial_device();
#pragma omp target update from(branches[1 : 2 : 2])
  CHECK(values[1] == 7 && values[2] == 1 && values[3] == 21);
#pragma omp target update from(branches[0 : count])
#pragma omp target exit data map(delete : branches[0 : count])

  for (int i = 0; i < count; i++)
    CHECK(values[i] == 7 * i && branches[i].own.values == &values[i]);
  CHECK(!omp_target_is_present(&factor, 0) && !omp_target_is_present(all, 0));
}

int main() {
  references();
  nestedMappers();
}
