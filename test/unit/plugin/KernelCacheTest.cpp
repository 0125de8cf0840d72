#include "kernels/KernelCache.h"
#include "common/Sha256.h"

#include <gtest/gtest.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <fstream>
#include <thread>

namespace ompspirv {
namespace {

namespace fs = std::filesystem;

class CacheTest : public testing::Test {
protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "cache-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }
  void TearDown() override { fs::remove_all(folder); }

  [[nodiscard]] KernelCache cache(uint64_t limit = 1 << 20) const { return {folder, limit}; }
  [[nodiscard]] fs::path entry(const std::string &of) const { return folder / (of + ".kernel"); }

  [[nodiscard]] uint64_t bytesInEntries() const {
    uint64_t total = 0;
    for (const fs::directory_entry &file : fs::directory_iterator(folder))
      if (file.path().filename().string().find(".kernel") != std::string::npos)
        total += file.file_size();
    return total;
  }

  fs::path folder;
  const std::string key = sha256("one");
  const std::string otherKey = sha256("two");
};

TEST_F(CacheTest, EveryCutAndEveryChangedByteIsAMiss) {
  cache().store(key, "machine code");
  const std::string whole = (std::ostringstream() << std::ifstream(entry(key)).rdbuf()).str();
  const auto findAfterWriting = [&](const std::string &bytes) {
    std::ofstream(entry(key)) << bytes;
    return cache().find(key);
  };
  for (size_t position = 0; position < whole.size(); ++position) {
    std::string changed = whole;
    changed[position] ^= 1;
    EXPECT_EQ(findAfterWriting(changed), std::nullopt) << position;
    EXPECT_EQ(findAfterWriting(whole.substr(0, position)), std::nullopt) << position;
  }
  EXPECT_EQ(findAfterWriting(whole), "machine code");
}

TEST_F(CacheTest, AnEntryUnderAnotherKeyIsAMiss) {
  cache().store(key, "code");
  fs::rename(entry(key), entry(otherKey));
  EXPECT_EQ(cache().find(otherKey), std::nullopt);
}

TEST_F(CacheTest, WhatOthersCouldHaveWrittenIsAMiss) {
  cache().store(key, "code");
  fs::permissions(entry(key), fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(cache().find(key), std::nullopt);

  cache().store(key, "code");
  EXPECT_EQ(cache().find(key), "code");
  fs::rename(entry(key), folder / "elsewhere");
  fs::create_symlink("elsewhere", entry(key));
  EXPECT_EQ(cache().find(key), std::nullopt);
}

TEST_F(CacheTest, AnotherUsersEntryIsAMiss) {
  cache().store(key, "code");
  if (chown(entry(key).c_str(), geteuid() + 1, getegid()) != 0)
    GTEST_SKIP() << "only root can give a file away";
  EXPECT_EQ(cache().find(key), std::nullopt);
}

TEST_F(CacheTest, APipeInAnEntrysPlaceDoesNotHang) {
  ASSERT_EQ(mkfifo(entry(key).c_str(), 0600), 0);
  EXPECT_EQ(cache().find(key), std::nullopt);
  cache().store(key, "code");
  EXPECT_EQ(cache().find(key), "code");
}

TEST_F(CacheTest, ItStaysWithinItsLimitAndKeepsWhatIsUsed) {
  constexpr uint64_t limit = 20000;
  std::ofstream(folder / "notes.txt") << std::string(limit, 'x');
  cache(limit).store(key, "in use");
  for (int number = 0; number < 100; ++number) {
    const std::string newest = sha256(std::to_string(number));
    cache(limit).store(newest, std::string(1000, 'x'));
    ASSERT_LE(bytesInEntries(), limit);
    // File times are too coarse to order these.
    fs::last_write_time(entry(newest),
                        fs::file_time_type::clock::now() - std::chrono::minutes(200 - number));
    ASSERT_EQ(cache(limit).find(key), "in use");
  }
  EXPECT_GT(bytesInEntries(), limit / 2);
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(CacheTest, ItStaysWithinItsLimitWhateverItsLockFileSays) {
  for (int number = 0; number < 30; ++number) {
    std::ofstream(folder / "lock") << (number % 2 == 0 ? "rubbish rubbish" : "x");
    cache(5000).store(sha256(std::to_string(number)), std::string(1000, 'x'));
    ASSERT_LE(bytesInEntries(), 5000U);
  }
}

TEST_F(CacheTest, AWriteThatStopsShortLeavesTheOldEntry) {
  cache().store(key, "old");
  const uint64_t before = bytesInEntries();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  cache().store(key, std::string(5000, 'x'));
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(cache().find(key), "old");
  EXPECT_EQ(bytesInEntries(), before);
}

TEST_F(CacheTest, AReadOnlyFolderStillServes) {
  const auto useReadOnly = [&] {
    // Root may write anywhere until it gives up its capabilities.
    __user_cap_header_struct self{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    if (syscall(SYS_capset, &self, none.data()) != 0)
      return false;
    cache().store(key, "code");
    fs::permissions(folder / "lock", fs::perms::owner_read);
    fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
    const KernelCache::Lock lock(cache(), otherKey);
    cache().store(otherKey, "more");
    const bool right = cache().find(key) == "code" && !cache().find(otherKey);
    fs::permissions(folder, fs::perms::owner_all);
    return right;
  };
  EXPECT_EXIT(std::_Exit(useReadOnly() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST_F(CacheTest, AReaderNeverSeesHalfAnEntry) {
  const std::string first(100000, 'a');
  const std::string second(50000, 'b');
  cache().store(key, first);
  std::atomic<bool> done = false;
  const std::jthread writer([&] {
    for (int round = 0; round < 50; ++round)
      cache().store(key, round % 2 == 0 ? second : first);
    done = true;
  });
  while (!done) {
    const std::optional<std::string> found = cache().find(key);
    ASSERT_TRUE(found == first || found == second);
  }
}

TEST_F(CacheTest, OfManyWhoWantAKernelOneBuildsIt) {
  std::atomic<int> builds = 0;
  std::vector<std::jthread> ranks(16);
  for (std::jthread &rank : ranks)
    rank = std::jthread([&] {
      const KernelCache::Lock lock(cache(), key);
      if (cache().find(key))
        return;
      ++builds;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      cache().store(key, "code");
    });
  ranks.clear();
  EXPECT_EQ(builds, 1);
}

} // namespace
} // namespace ompspirv
