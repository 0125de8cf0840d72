#include "host/tracing/Summary.h"

#include <gtest/gtest.h>

namespace ompspirv::profile {
namespace {

/// A run whose copies took `all` microseconds. Each of `repeated` is the waste at one line.
std::vector<std::string> findingsFor(uint64_t all, std::initializer_list<uint64_t> repeated) {
  Summary summary;
  summary.rows[{0, "copy to device"}].nanoseconds = all * 1000;
  for (char line = '1'; const uint64_t microseconds : repeated)
    summary.repeatedCopies[{Place{std::string("x.c:") + line++}, true}] = {
        .count = 1, .nanoseconds = microseconds * 1000, .bytes = 500'000, .bytesByName = {}};
  return summary.findings();
}

TEST(Findings, AWasteIsToldFromOneMillisecond) {
  EXPECT_TRUE(findingsFor(2000, {999}).empty());
  EXPECT_EQ(findingsFor(2000, {1000}).size(), 1U);
}

TEST(Findings, AWasteIsToldFromATwentiethOfTheTime) {
  EXPECT_TRUE(findingsFor(100'000, {2400, 2400}).empty());
  EXPECT_EQ(findingsFor(100'000, {2600, 2600}).size(), 1U);
}

TEST(Findings, SmallPlacesAreSummedAfterTheWorst) {
  EXPECT_EQ(findingsFor(100'000, {1500, 30'000, 1500, 10'000}).at(0),
            "43% of that time goes to copies of data that has not changed since its last copy\n"
            "   30%  x.c:2: 1 copy to the device, 0.5 MB in all\n"
            "   10%  x.c:4: 1 copy to the device, 0.5 MB in all\n"
            "    3%  2 more");
}

} // namespace
} // namespace ompspirv::profile
