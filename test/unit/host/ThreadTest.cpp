#include "Harness.h"

#include <latch>
#include <numeric>
#include <thread>

namespace ompspirv::test {
namespace {

using Threads = HostTest;
constexpr int threadCount = 16;

void onThreads(int count, const std::function<void(int)> &body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int thread = 0; thread < count; ++thread)
    threads.emplace_back(body, thread);
}

// Whichever region leaves the array last copies it back, and must not do so before the others'
// kernels are done. Half of the threads name the two arrays in the opposite order.
TEST_F(Threads, ShareMappingsWithoutLosingWrites) {
  constexpr int rounds = 300;
  std::array<int, threadCount> sums{};
  std::array<int, threadCount> steps{};
  std::iota(steps.begin(), steps.end(), 1);
  onThreads(threadCount, [&](int thread) {
    const int first = thread % 2;
    Clauses clauses(2);
    clauses[first] = whole(sums, tofrom | parameter);
    clauses[1 - first] = whole(steps, to | parameter);
    for (int round = 0; round < rounds; ++round)
      program.run(
          clauses,
          [&](auto arguments) {
            std::this_thread::yield();
            as<int>(arguments[first])[thread] += as<int>(arguments[1 - first])[thread];
          },
          0, round % 3 == 0);
  });
  for (int thread = 0; thread < threadCount; ++thread)
    EXPECT_EQ(sums[thread], rounds * steps[thread]);
}

TEST_F(Threads, MixEveryKindOfCall) {
  onThreads(threadCount, [&](int thread) {
    const int device = thread % 2;
    for (int round = 0; round < 50; ++round) {
      int global = 0;
      int value = round;
      int *pointer = &value;
      Program library({{"global", &global, bytesOf(thread)}});
      enter({whole(pointer, to), whole(value, to), attachment(pointer)}, device);
      library.run(
          {whole(pointer, parameter), whole(thread, isPrivate | to | parameter)},
          [](auto arguments) {
            **as<int *>(arguments[0]) +=
                *as<int>(arguments[1]) + *static_cast<int *>(fake::global("global"));
          },
          device);
      update({whole(value, from)}, device);
      leave({whole(pointer, from), whole(value, 0)}, device);
      EXPECT_EQ(*pointer, round + 2 * thread);
      omp_target_free(omp_target_alloc(8, device), device);
    }
  });
}

// Each kernel ends only when all have begun, so this hangs unless they overlap.
TEST_F(Threads, RunNowaitRegionsThatShareAnInputAtOnce) {
  const int input = 7;
  std::latch begun(4);
  onThreads(4, [&](int) {
    int output = 0;
    program.run(
        {whole(input, to | parameter), whole(output, from | parameter)},
        [&](auto arguments) {
          begun.arrive_and_wait();
          *as<int>(arguments[1]) = *as<int>(arguments[0]);
        },
        1, true);
    EXPECT_EQ(output, input);
  });
}

TEST_F(Threads, KeepStorageThatARunningKernelUses) {
  int x = 1;
  enter({whole(x, to)});
  program.run({whole(x, tofrom | parameter)}, [&](auto arguments) {
    onThreads(1, [&](int) { leave({whole(x, remove)}); });
    EXPECT_FALSE(isMapped(&x));
    EXPECT_EQ(fake::counts.blocks, 1);
    ++*as<int>(arguments[0]);
  });
  EXPECT_EQ(x, 1);
}

} // namespace
} // namespace ompspirv::test
