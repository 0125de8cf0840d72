#include "Fixture.h"
#include "omp-spirv/Messages.h"

#include <array>
#include <cstring>

namespace ompspirv::test {

/// A kernel copies a prepared buffer into the one that it was given.
class Printing : public OnDevice {
protected:
  /// With a format of 8 to 15 characters, and one number.
  static std::vector<uint64_t> record(MessageKind kind, const char *format, uint64_t number) {
    std::vector<uint64_t> words{0, 0, 0, number};
    const MessageRecord header{32, kind};
    std::memcpy(words.data(), &header, sizeof header);
    std::memcpy(&words[1], format, std::strlen(format));
    return words;
  }

  /// The arguments of a launch that leaves these messages.
  std::vector<uint64_t> prepare(MessageBuffer header, const std::vector<uint64_t> &records) {
    header.usedBytes = records.size() * sizeof(uint64_t);
    header.requestedBytes += header.usedBytes;
    std::vector<uint64_t> words(sizeof header / sizeof(uint64_t));
    std::memcpy(words.data(), &header, sizeof header);
    words.insert(words.end(), records.begin(), records.end());
    return {address(upload(words)), words.size()};
  }

  tgt_rtl_kernel *printer(const std::string &name) {
    ImageMaker maker;
    maker.add(name, module("copy_to_field"), 2, {.launchFields = {LaunchField::Messages}});
    return find(load(maker), name);
  }

  void emit(const MessageBuffer &header, const std::vector<uint64_t> &records) {
    if (copy == nullptr)
      copy = printer("copy_to_field");
    ok(launch(copy, prepare(header, records)));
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

TEST_F(Printing, ManyLaunchesInFlightPrintInOrder) {
  std::vector<std::vector<uint64_t>> launches;
  std::string expected;
  for (int number = 0; number < 40; ++number) {
    launches.push_back(prepare({}, record(MessageKind::Stdout, "launch %d ", number)));
    expected += "launch " + std::to_string(number) + ' ';
  }
  tgt_rtl_kernel *print = printer("print");
  testing::internal::CaptureStdout();
  for (const std::vector<uint64_t> &arguments : launches)
    ok(launch(print, arguments));
  ok(__tgt_rtl_wait_for_ticket(queue, ticket()));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), expected);
}

TEST_F(Printing, ATicketShowsOnlyTheKernelsBeforeIt) {
  MessageBuffer stopped{.failed = 1};
  std::ranges::copy(record(MessageKind::Failure, "line %d\n", 12), stopped.failure);
  const std::array arguments{prepare({}, record(MessageKind::Stdout, "kernel %d", 1)),
                             prepare(stopped, {}),
                             prepare({}, record(MessageKind::Stdout, "kernel %d", 3))};
  const std::array kernels{printer("first"), printer("second"), printer("third")};
  std::vector<tgt_rtl_ticket> tickets;
  testing::internal::CaptureStdout();
  for (size_t index = 0; index < kernels.size(); ++index) {
    ok(launch(kernels[index], arguments[index]));
    tickets.push_back(ticket());
  }
  ok(__tgt_rtl_wait_for_ticket(queue, tickets[0]));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "kernel 1");
  testing::internal::CaptureStdout();
  EXPECT_THAT(errorOf(__tgt_rtl_wait_for_ticket(queue, tickets[2])),
              testing::StartsWith("kernel second (test.c:7) stopped"));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "kernel 3");
  ok(__tgt_rtl_synchronize(queue));
}

} // namespace ompspirv::test
