#include "memory/MemoryPool.h"

#include <gtest/gtest.h>

#include <random>

namespace ompspirv {
namespace {

/// The driver's addresses are made up, and adjacent, so the pool may neither touch nor join them.
class PoolTest : public testing::Test {
protected:
  MemoryPool makePool(uint64_t threshold = MemoryPool::maxIdleBytes) {
    return {{[this](uint64_t size) { return allocateInDriver(size); },
             [this](void *address) { held -= regions.extract(addressOf(address)).mapped(); }},
            threshold};
  }

  void *allocateInDriver(uint64_t size) {
    if (size > capacity - held)
      return nullptr;
    ++driverAllocations;
    held += size;
    regions[next] = size;
    return pointerTo(std::exchange(next, next + size));
  }

  std::map<uint64_t, uint64_t> regions;
  uint64_t next = mebibytes(1);
  uint64_t capacity = UINT64_MAX;
  uint64_t held = 0;
  unsigned driverAllocations = 0;
};

TEST_F(PoolTest, RandomBlocksNeverOverlapNorStraddleAndAllComeBack) {
  MemoryPool pool = makePool();
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  std::map<uint64_t, uint64_t> live;
  for (int step = 0; step < 20000; ++step) {
    if (const auto victim = live.lower_bound(random() % next);
        random() % 9 < 4 && victim != live.end()) {
      ASSERT_TRUE(pool.free(pointerTo(victim->first)));
      live.erase(victim);
      continue;
    }
    const uint64_t size = 1 + random() % (uint64_t{1} << random() % 23);
    const uint64_t start = addressOf(pool.allocate(size));
    ASSERT_EQ(start % 64, 0U);
    const auto &[regionStart, regionSize] = *std::prev(regions.upper_bound(start));
    ASSERT_LE(start + size, regionStart + regionSize);
    const auto after = live.lower_bound(start);
    ASSERT_TRUE(after == live.end() || start + size <= after->first);
    ASSERT_TRUE(after == live.begin() ||
                std::prev(after)->first + std::prev(after)->second <= start);
    live[start] = size;
  }
  for (const auto &[start, size] : live)
    ASSERT_TRUE(pool.free(pointerTo(start)));
  EXPECT_EQ(pool.usedBytes(), 0U);
  EXPECT_LE(held, MemoryPool::maxIdleBytes);
  pool.releaseIdle();
  EXPECT_EQ(held, 0U);
}

TEST_F(PoolTest, RepeatedRegionsDoNotReachTheDriver) {
  MemoryPool pool = makePool();
  for (int round = 0; round < 100; ++round) {
    void *small = pool.allocate(4);
    void *large = pool.allocate(mebibytes(8));
    pool.free(small);
    pool.free(large);
  }
  EXPECT_EQ(driverAllocations, 2U);
}

TEST_F(PoolTest, ManySmallBlocksShareAFewDriverAllocations) {
  MemoryPool pool = makePool();
  for (int block = 0; block < 200000; ++block)
    ASSERT_NE(pool.allocate(8), nullptr);
  EXPECT_LE(driverAllocations, 10U);
  EXPECT_LE(held, 200000U * 128);
}

TEST_F(PoolTest, TheLastOfTheMemoryCanBeUsed) {
  capacity = mebibytes(10);
  MemoryPool pool = makePool();
  pool.free(pool.allocate(mebibytes(4)));
  EXPECT_NE(pool.allocate(capacity - 64), nullptr);
  EXPECT_NE(pool.allocate(64), nullptr);
  EXPECT_EQ(pool.allocate(1), nullptr);
  EXPECT_EQ(pool.allocate(UINT64_MAX), nullptr);
}

TEST_F(PoolTest, AThresholdOfZeroKeepsNothing) {
  MemoryPool pool = makePool(0);
  void *block = pool.allocate(100);
  EXPECT_EQ(held, 128U);
  EXPECT_TRUE(pool.free(block));
  EXPECT_EQ(held, 0U);
  EXPECT_FALSE(pool.free(block));
}

} // namespace
} // namespace ompspirv
