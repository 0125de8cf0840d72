// A default mapper applies wherever its type lies in a list item.
// RUN: %offload-cxx -fopenmp-version=52 %s -o %t && %run %t
// RUN: not %offload-cxx -fopenmp-version=52 -DITERATOR -c %s -o %t.o 2>&1 | FileCheck %s
#include "check.h"

#include <omp.h>

struct Leaf {
  int kept;
  int *value;
};
#pragma omp declare mapper(Leaf leaf) map(to : leaf.kept) map(leaf.value[ : 1])

struct Twig {
  int tag;
  Leaf leaf;
};
struct Tree : Twig {
  unsigned flag : 3;
  Leaf grid[2][2];
  Twig twigs[2];
};

#ifdef ITERATOR
// CHECK: nested-mappers.cpp:[[@LINE+1]]:{{.*}} error: a mapper cannot apply another mapper
#pragma omp declare mapper(Tree tree) map(iterator(i = 0 : 2), to : tree.twigs[i])
#endif

struct Ragged {
  int count;
  int **rows;
};
#pragma omp declare mapper(Ragged r) map(r, r.rows[ : r.count])                                    \
    map(iterator(i = 0 : r.count), tofrom : r.rows[i][ : i + 1])

static void ragged() {
  int first = 1, second[2] = {2, 3}, *rows[2] = {&first, second}, seen = 0;
  Ragged table{2, rows};
#pragma omp target map(to : table) map(from : seen)
  seen = table.rows[1][1] += table.rows[0][0] + omp_is_initial_device();
  CHECK(seen == 4 && second[1] == 3 && !omp_target_is_present(second, 0));
}

constexpr int leaves = 7;

template <class Action>
static void forEachLeaf(Tree &tree, Action action) {
  action(tree.leaf);
  for (int i = 0; i < 2; i++)
    action(tree.grid[i][0]), action(tree.grid[i][1]), action(tree.twigs[i].leaf);
}

static void raise(Tree &tree) {
  tree.flag++;
  forEachLeaf(tree, [](Leaf &leaf) { leaf.kept = 1, *leaf.value += 1 + omp_is_initial_device(); });
}

int main() {
  ragged();
  int values[leaves][2] = {}, next = 0, other = 0;
  Tree tree{};
  forEachLeaf(tree, [&](Leaf &leaf) { leaf.value = values[next++]; });
  const auto allAre = [&](int expected) {
    bool result = true;
    forEachLeaf(tree, [&](Leaf &leaf) { result &= *leaf.value == expected && leaf.kept == 0; });
    return result;
  };

#pragma omp target map(to : tree)
  raise(tree);
  CHECK(allAre(0) && tree.flag == 0);
#pragma omp target
  raise(tree);
  CHECK(allAre(1) && tree.flag == 1);

  Tree *pointer = &tree;
#pragma omp target enter data map(to : pointer[ : 1])
#pragma omp target
  raise(*pointer);
  CHECK(allAre(1));
#pragma omp target update from(tree)
  CHECK(allAre(2) && tree.flag == 2);
#pragma omp target exit data map(delete : tree)
  CHECK(!omp_target_is_present(&tree, 0) && !omp_target_is_present(values, 0));

  Tree &same = tree;
#pragma omp target map(to : same) map(from : same.tag)
  raise(same), same.tag = 5;
  CHECK(allAre(2) && tree.tag == 5);

  struct Sized : Leaf {
    long size;
  } sized[2] = {{{0, values[0]}, 1}, {{0, values[1]}, 4}};
#pragma omp target map(to : sized) map(from : other)
  other = *sized[1].value += sized[1].size;
  CHECK(allAre(2) && other == 6);

  // Clang would pair the second item's mapper with the third.
#pragma omp target map(to : tree.tag, other, tree.leaf)
  *tree.leaf.value = tree.tag + other;
  CHECK(allAre(2));
}
