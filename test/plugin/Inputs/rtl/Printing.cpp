#include "Fixture.h"
#include "omp-spirv/Messages.h"

#include <cstring>

namespace ompspirv::test {

/// A kernel copies a prepared buffer into the one that it was given.
class Printing : public OnDevice {
protected:
  /// With a format of at most 15 characters, and one number.
  static std::vector<uint64_t> record(MessageKind kind, const char *format, uint64_t number) {
    std::vector<uint64_t> words{0, 0, 0, number};
    const MessageRecord header{32, kind};
    std::memcpy(words.data(), &header, sizeof header);
    std::memcpy(&words[1], format, std::strlen(format));
    return words;
  }

  void emit(MessageBuffer header, const std::vector<uint64_t> &records) {
    header.usedBytes = records.size() * sizeof(uint64_t);
    header.requestedBytes += header.usedBytes;
    std::vector<uint64_t> words(sizeof header / sizeof(uint64_t));
    std::memcpy(words.data(), &header, sizeof header);
    words.insert(words.end(), records.begin(), records.end());
    if (copy == nullptr)
      copy = kernel("copy_to_field", 2, {.launchFields = {LaunchField::Messages}});
    ok(launch(copy, {address(upload(words)), words.size()}));
  }

private:
  tgt_rtl_kernel *copy = nullptr;
};

TEST_F(Printing, EachKernelPrintsOnceToTheRightStream) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  emit({}, record(MessageKind::Stdout, "first %d\n", 1));
  emit({}, record(MessageKind::Stderr, "second %d\n", 2));
  emit({}, {});
  emit({}, record(MessageKind::Stdout, "third %d\n", 3));
  const int32_t status = __tgt_rtl_synchronize(queue);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "second 2\n");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "first 1\nthird 3\n");
  ok(status);
}

TEST_F(Printing, AnOverflowSaysHowMuchWasDropped) {
  testing::internal::CaptureStderr();
  emit({.droppedRecords = 12, .requestedBytes = 480}, {});
  const int32_t status = __tgt_rtl_synchronize(queue);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("12 calls (480 bytes) were dropped"),
                    HasSubstr("LIBOMPTARGET_SPIRV_PRINTF_SIZE")));
  ok(status);
}

TEST_F(Printing, AStoppedKernelFailsTheNextSynchronizeOnly) {
  int *data = upload(std::vector{1});
  MessageBuffer header{.failed = 1};
  std::ranges::copy(record(MessageKind::Failure, "line %d\n", 12), header.failure);
  emit(header, {});
  int back = 0;
  ok(__tgt_rtl_data_retrieve(queue, &back, data, sizeof back));
  EXPECT_EQ(errorOf(__tgt_rtl_synchronize(queue)),
            "kernel copy_to_field (test.c:7) stopped on " + std::string(info.name) + ": line 12");
  emit({}, {});
  ok(__tgt_rtl_synchronize(queue));
}

} // namespace ompspirv::test
