#include "Fixture.h"

#include <cstring>

namespace ompspirv::test {

using Memory = OnDevice;

TEST_F(Memory, TransfersOfEverySizeArriveWhole) {
  // Either side of each threshold between ways of copying, at odd addresses.
  const std::vector<uint32_t> pattern = counting<uint32_t>(5 << 20);
  const auto *source = reinterpret_cast<const char *>(pattern.data()) + 1;
  for (const size_t size :
       {1, 8, 4097, 65536, 65537, (17 << 20) + 5, (2 << 20) - 1, 2 << 20, (9 << 20) + 5}) {
    char *block = allocate(size + 4);
    ok(__tgt_rtl_data_fill(queue, block, 0x5a, size + 4));
    ok(__tgt_rtl_data_submit(queue, block + 3, source, size));
    const std::vector<char> back = download(block, size + 4);
    EXPECT_EQ(std::memcmp(&back[3], source, size), 0) << size;
    EXPECT_EQ(back[2], 0x5a) << size;
    EXPECT_EQ(back.back(), 0x5a) << size;
  }
}

TEST_F(Memory, ManySmallTransfersShareOneWait) {
  const std::vector<int> values = counting<int>(3000);
  std::vector<int> back(values.size());
  int *block = allocate<int>(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    ok(__tgt_rtl_data_submit(queue, block + i, &values[i], sizeof(int)));
  for (size_t i = 0; i < values.size(); ++i)
    ok(__tgt_rtl_data_retrieve(queue, &back[i], block + i, sizeof(int)));
  ok(__tgt_rtl_synchronize(queue));
  EXPECT_EQ(back, values);
}

TEST_F(Memory, TransfersKeepTheirOrder) {
  const std::vector<int> large = counting<int>(100000, 7);
  int *first = upload(large);
  int *second = upload(std::vector{-1});
  std::vector<int> host(large.size());
  ok(__tgt_rtl_data_retrieve(queue, &host[5], second, sizeof(int)));
  ok(__tgt_rtl_data_retrieve(queue, host.data(), first, large.size() * sizeof(int)));
  ok(__tgt_rtl_data_submit(queue, second, &host[9], sizeof(int)));
  EXPECT_EQ(download(second)[0], 16);
  EXPECT_EQ(host, large);
}

TEST_F(Memory, CopiesWithinTheDeviceMayOverlap) {
  int *block = upload(counting<int>(8));
  ok(__tgt_rtl_data_copy(queue, block + 6, block, 2 * sizeof(int)));
  ok(__tgt_rtl_data_copy(queue, block, block, 8 * sizeof(int)));
  ok(__tgt_rtl_data_copy(queue, block + 1, block, 4 * sizeof(int)));
  EXPECT_EQ(download(block, 8), (std::vector{0, 0, 1, 2, 3, 5, 0, 1}));
}

TEST_F(Memory, KernelsFollowPointersThroughEveryKindOfAllocation) {
  uint64_t head = 0;
  uint64_t value = 1;
  for (const tgt_rtl_memory kind :
       {TGT_RTL_MEMORY_DEVICE, TGT_RTL_MEMORY_HOST, TGT_RTL_MEMORY_SHARED})
    for (const size_t words : {2, 300000}) {
      auto *node = allocate<uint64_t>(words, kind);
      EXPECT_EQ(address(node) % 64, 0U);
      if (kind == TGT_RTL_MEMORY_DEVICE)
        write(node, {head, value});
      else
        std::tie(node[0], node[1]) = std::pair(head, value);
      head = address(node);
      value *= 2;
    }
  uint64_t *sum = upload<uint64_t>({0});
  run(kernel("chase", 2), {address(sum), head});
  EXPECT_EQ(download(sum)[0], 63U);
}

TEST_F(Memory, OrdinaryHostMemoryIsReachedWhereTheDeviceSaysSo) {
  if (info.reaches_host_memory == 0)
    GTEST_SKIP();
  uint64_t onTheStack = 0;
  run(kernel("store", 2), {address(&onTheStack), 42});
  EXPECT_EQ(onTheStack, 42U);
}

TEST_F(Memory, LockedMemoryTransfersAndLocksNest) {
  std::vector<int> values = counting<int>(1 << 20);
  ok(__tgt_rtl_data_lock(0, values.data(), values.size() * sizeof(int)));
  ok(__tgt_rtl_data_lock(0, values.data(), values.size() * sizeof(int)));
  EXPECT_EQ(download(upload(values), values.size()), values);
  ok(__tgt_rtl_data_unlock(0, values.data()));
  ok(__tgt_rtl_data_unlock(0, values.data()));
  EXPECT_THAT(errorOf(__tgt_rtl_data_unlock(0, values.data())), HasSubstr("was not locked"));
}

TEST_F(Memory, RunningOutNamesTheDeviceAndTheRemedy) {
  void *block = nullptr;
  for (const uint64_t size : {info.memory_bytes + 1, UINT64_MAX})
    EXPECT_THAT(
        errorOf(__tgt_rtl_data_alloc(0, size, TGT_RTL_MEMORY_DEVICE, &block)),
        AllOf(HasSubstr("out of memory on "), HasSubstr(info.name), HasSubstr("Map less data")));
  EXPECT_EQ(download(upload(std::vector{5}))[0], 5);
}

TEST_F(Memory, FreeingTwiceIsRefused) {
  void *block = nullptr;
  ok(__tgt_rtl_data_alloc(0, 100, TGT_RTL_MEMORY_DEVICE, &block));
  ok(__tgt_rtl_data_delete(0, block, TGT_RTL_MEMORY_DEVICE));
  EXPECT_THAT(errorOf(__tgt_rtl_data_delete(0, block, TGT_RTL_MEMORY_DEVICE)),
              HasSubstr("not a live allocation"));
}

TEST_F(Memory, AnArrayMayExceedFourGigabytes) {
  constexpr size_t past = (size_t{1} << 32) / sizeof(uint64_t) + 10;
  if (info.memory_bytes < (uint64_t{5} << 30))
    GTEST_SKIP();
  auto *array = allocate<uint64_t>(past + 1);
  write(array + 10, {1});
  run(kernel("store", 2), {address(array + past), 2});
  EXPECT_EQ(download(array + 10)[0], 1U);
  EXPECT_EQ(download(array + past)[0], 2U);
}

} // namespace ompspirv::test
