#include "Fixture.h"

#include <chrono>
#include <thread>

namespace ompspirv::test {

using Launch = OnDevice;
using enum LaunchField;

TEST_F(Launch, AWholeRegionRunsInOrder) {
  std::vector<int> values = counting<int>(1000);
  int *data = allocate<int>(values.size());
  tgt_rtl_kernel *scale = kernel("scale", 3, {.maxThreads = 1024});
  ok(__tgt_rtl_data_submit(queue, data, values.data(), 1000 * sizeof(int)));
  ok(launch(scale, {address(data), 1000, 2}, {.trip_count = 1000}));
  ok(launch(scale, {address(data), 999, 3}, {.teams = {3}, .threads = {7}}));
  ok(__tgt_rtl_data_retrieve(queue, values.data(), data, 1000 * sizeof(int)));
  ok(__tgt_rtl_synchronize(queue));
  for (int i = 0; i < 1000; ++i)
    ASSERT_EQ(values[i], i * (i < 999 ? 6 : 2));
}

TEST_F(Launch, FieldsCarryTheRequest) {
  auto *out = allocate<uint64_t>(8);
  run(kernel(
          "report", 1,
          {.launchFields = {Teams, Threads, ThreadLimit, DeviceNumber, DeviceCount, Cancellation},
           .maxThreads = 16}),
      {address(out)},
      {.teams = {5}, .threads = {20}, .device_number = 2, .device_count = 3, .cancellation = 1});
  EXPECT_EQ(download(out, 8),
            (std::vector<uint64_t>{5, 16, 20, 2, 3, 1, 5, inGpuShape() ? 16U : 1U}));
  EXPECT_EQ(granted.granted_teams, 5U);
  EXPECT_EQ(granted.granted_threads, 16U);
}

TEST_F(Launch, ScratchAreasAreAlignedAndApart) {
  auto *out = allocate<uint64_t>(8);
  run(kernel("report", 1,
             {.launchFields = {ReductionRecords, TeamAreas, TeamAreaBytes, ThreadAreas, Stacks,
                               StackBytes},
              .maxThreads = 4,
              .loopsOverTeams = true,
              .teamAreaBytes = 128,
              .threadAreaBytes = 192,
              .reductionRecordBytes = 64}),
      {address(out)}, {.teams = {1000000}, .threads = {4}, .dynamic_team_bytes = 10});
  const std::vector<uint64_t> seen = download(out, 8);
  const uint64_t groups = seen[6];
  EXPECT_EQ(granted.granted_teams, 1000000U);
  EXPECT_LT(groups, 10000U);
  EXPECT_EQ(seen[2], inGpuShape() ? 128U : 192U);
  const std::map<uint64_t, uint64_t> areas{{seen[0], groups * 64},
                                           {seen[1], groups * seen[2]},
                                           {seen[3], groups * 4 * 192},
                                           {seen[4], groups * 5 * seen[5]}};
  ASSERT_EQ(areas.size(), 4U);
  uint64_t previousEnd = 0;
  for (const auto &[start, size] : areas) {
    EXPECT_EQ(start % scratchAlignment, 0U);
    EXPECT_GE(start, previousEnd);
    previousEnd = start + size;
  }
  // The last word of all is really there.
  run(kernel("store", 2), {previousEnd - 8, 9});
  EXPECT_EQ(download(reinterpret_cast<uint64_t *>(previousEnd - 8))[0], 9U);
}

TEST_F(Launch, HeapAndCountersStartAsZeros) {
  // Leaves rubbish in what the pool hands out next.
  void *used = nullptr;
  ok(__tgt_rtl_data_alloc(0, 65536, TGT_RTL_MEMORY_DEVICE, &used));
  ok(__tgt_rtl_data_fill(queue, used, 0xff, 65536));
  ok(__tgt_rtl_synchronize(queue));
  ok(__tgt_rtl_data_delete(0, used, TGT_RTL_MEMORY_DEVICE));

  auto *out = allocate<uint64_t>(8);
  run(kernel(
          "report", 1,
          {.launchFields = {Heap, HeapBytes, ReductionCounters, ComputeUnits, TeamsY, ThreadsZ}}),
      {address(out)});
  const std::vector<uint64_t> seen = download(out, 8);
  EXPECT_THAT(download(reinterpret_cast<char *>(seen[0]), heapHeaderBytes), testing::Each(0));
  EXPECT_GE(seen[1], 256U << 20);
  EXPECT_THAT(download(reinterpret_cast<char *>(seen[2]), reductionCounterBytes), testing::Each(0));
  EXPECT_EQ(seen[3], info.compute_units);
  EXPECT_EQ(seen[4] * seen[5], 1U);
}

TEST_F(Launch, LocalMemoryMayFillTheDevice) {
  if (!inGpuShape())
    GTEST_SKIP();
  tgt_rtl_kernel *reverse =
      kernel("reverse", 1, {.maxThreads = 64, .usesLocalMemory = true, .localBytes = 64});
  int *data = upload(counting<int>(8));
  const auto rest = static_cast<uint32_t>(info.local_memory_bytes - 64);
  run(reverse, {address(data)}, {.teams = {2}, .threads = {4}, .dynamic_team_bytes = rest});
  EXPECT_EQ(download(data, 8), (std::vector{3, 2, 1, 0, 7, 6, 5, 4}));
  EXPECT_THAT(errorOf(launch(reverse, {address(data)}, {.dynamic_team_bytes = rest + 1})),
              AllOf(HasSubstr("cannot launch kernel reverse (test.c:7)"), HasSubstr(info.name),
                    HasSubstr("bytes of team memory")));
}

TEST_F(Launch, ManyArgumentsTravelInAnArray) {
  uint64_t *sum = upload<uint64_t>({0});
  std::vector<uint64_t> arguments = counting<uint64_t>(200);
  arguments[0] = address(sum);
  arguments[1] = arguments.size();
  tgt_rtl_kernel *add = kernel("sum_arguments", 200);
  ok(launch(add, arguments));
  arguments[199] += 5;
  ok(launch(add, arguments));
  EXPECT_EQ(download(sum)[0], 2 * (199 * 200 / 2 - 1) + 5U);
}

TEST_F(Launch, TheWrongNumberOfArgumentsIsRefused) {
  EXPECT_THAT(errorOf(launch(kernel("store", 2), {0})), HasSubstr("takes 2 arguments"));
}

TEST_F(Launch, TheClockAdvancesWhileAKernelRuns) {
  const auto now = [] {
    return static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  };
  auto *start = allocate<uint64_t>();
  tgt_rtl_kernel *wait = kernel("wait_for_clock", 2, {.launchFields = {Clock}});
  for (int round = 0; round < 2; ++round) {
    const uint64_t before = now();
    run(wait, {address(start), 5000000});
    const uint64_t seen = download(start)[0];
    EXPECT_GE(seen, before);
    EXPECT_GE(now(), seen + 5000000);
  }
}

TEST_F(Launch, SixteenThreadsShareOneKernel) {
  tgt_rtl_kernel *scale = kernel("scale", 3, {.launchFields = {}, .maxThreads = 64});
  const auto work = [scale](int thread) {
    // Large enough, in some threads, for the copy threads to join in.
    const std::vector<int> values = counting<int>(thread % 4 == 0 ? 1200000 : 500, thread);
    const uint64_t bytes = values.size() * sizeof(int);
    for (int round = 0; round < (thread % 4 == 0 ? 2 : 25); ++round) {
      tgt_rtl_queue *own = nullptr;
      void *data = nullptr;
      std::vector<int> back(values.size());
      ok(__tgt_rtl_acquire_queue(0, &own));
      ok(__tgt_rtl_data_alloc(0, bytes, TGT_RTL_MEMORY_DEVICE, &data));
      const std::array<uint64_t, 3> arguments{address(data), 500, uint64_t(thread + round)};
      tgt_rtl_launch request{.arguments = arguments.data(), .argument_count = 3, .teams = {2}};
      ok(__tgt_rtl_data_submit(own, data, values.data(), bytes));
      ok(__tgt_rtl_launch_kernel(own, scale, &request));
      ok(__tgt_rtl_data_retrieve(own, back.data(), data, bytes));
      ok(__tgt_rtl_synchronize(own));
      ok(__tgt_rtl_data_delete(0, data, TGT_RTL_MEMORY_DEVICE));
      __tgt_rtl_release_queue(own);
      EXPECT_EQ(back[499], values[499] * (thread + round));
      EXPECT_TRUE(std::equal(back.begin() + 500, back.end(), values.begin() + 500));
    }
  };
  std::vector<std::jthread> threads(16);
  for (int thread = 0; thread < 16; ++thread)
    threads[thread] = std::jthread(work, thread);
}

TEST_F(Launch, AVariantWithShufflesRunsOnlyWhereTheyWork) {
  if (!inGpuShape())
    GTEST_SKIP() << "a group has one work-item";
  if (const std::string_view backend = info.backend; backend == "cuda" || backend == "amd")
    GTEST_SKIP() << "the translators take shuffles only as our linker writes them";
  ImageMaker maker;
  Kernel &both = maker.add("both", module("shuffle_unevenly"), 1, {.maxThreads = 128});
  both.variants.push_back(both.variants.back());
  both.variants.back().spirv = maker.writer.add(module("mark"));
  int *results = upload(std::vector<int>(128));
  run(find(load(maker), "both"), {address(results)}, {.teams = {1}, .threads = {128}});
  const std::vector<int> seen = download(results, 128);
  EXPECT_THAT(seen, testing::AnyOf(testing::Each(1), testing::Each(2)));
  if (std::string_view(info.platform) == "Portable Computing Language")
    EXPECT_THAT(seen, testing::Each(2));
}

TEST_F(Launch, NativeHandlesAreThere) {
  tgt_rtl_native_handles handles{};
  ok(__tgt_rtl_get_native_handles(queue, &handles));
  EXPECT_NE(handles.context, nullptr);
  EXPECT_NE(handles.queue, nullptr);
}

} // namespace ompspirv::test
