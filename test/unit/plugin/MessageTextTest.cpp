#include "queue/MessageText.h"
#include "core/Arithmetic.h"

#include <gmock/gmock.h>

#include <cstring>

namespace ompspirv {
namespace {

/// As the device writes it: what lies above a narrow integer is rubbish.
template <class... Items>
std::string recordOf(const char *format, Items... items) {
  std::string bytes(sizeof(MessageRecord), '\0');
  const auto append = [&]<class Item>(Item item) {
    if constexpr (std::is_same_v<Item, const char *>)
      bytes.append(item, std::strlen(item) + 1);
    else
      bytes.append(reinterpret_cast<const char *>(&item), sizeof item);
    bytes.resize(roundUp(bytes.size(), 8), '\xcd');
  };
  append(format);
  (append(items), ...);
  const MessageRecord header{static_cast<uint32_t>(bytes.size()), MessageKind::Stdout};
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

template <class... Items>
std::string printed(const char *format, Items... items) {
  return formatRecord(recordOf(format, items...));
}

TEST(MessageTextTest, ConversionsComeOutAsPrintfGivesThem) {
  EXPECT_EQ(printed("%d %u %hhd %hx %lld %zu", -1, 3U, 200, 0x12345, -5LL, SIZE_MAX),
            "-1 3 -56 2345 -5 18446744073709551615");
  EXPECT_EQ(printed("[%-6.2f|%+e|%a|%G]", 1.5, 10.0, 0.5, 1e-10),
            "[1.50  |+1.000000e+01|0x1p-1|1E-10]");
  EXPECT_EQ(printed("%*d|%*.*s|%.*f", -4, 7, 5, 2, "abcdefghij", -1, 0.5), "7   |   ab|0.500000");
  EXPECT_EQ(printed("%c%% %p", int{'x'}, uint64_t{0x10}), "x% 0x10");
}

TEST(MessageTextTest, AFormatCannotMakeTheHostWriteOrReadMemory) {
  EXPECT_EQ(printed("a%nb %d", uint64_t{8}, 1), "ab 1");
  EXPECT_EQ(printed("%s", "%s%n"), "%s%n");
  EXPECT_EQ(printed("[%s %d] %"), "[ 0] %");
}

TEST(MessageTextTest, ADamagedRecordEndsTheOutputWithANote) {
  const std::string bytes = recordOf("first\n") + std::string(16, '\xff');
  testing::internal::CaptureStderr();
  printRecords(bytes, stderr, stderr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::StartsWith("first\nomp-spirv: a kernel overwrote the last 16 bytes"));
}

} // namespace
} // namespace ompspirv
