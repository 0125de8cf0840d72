// Tickets and events. These tests need no kernel, so that they run on the CUDA mock too.
#include "Fixture.h"

#include <thread>

namespace ompspirv::test {

class Events : public OnDevice {
protected:
  using OwnedEvent = std::unique_ptr<tgt_rtl_event, decltype(&__tgt_rtl_release_event)>;
  using OwnedQueue = std::unique_ptr<tgt_rtl_queue, decltype(&__tgt_rtl_release_queue)>;

  static OwnedEvent record(tgt_rtl_queue *on) {
    tgt_rtl_event *event = nullptr;
    ok(__tgt_rtl_record_event(on, &event));
    return {event, __tgt_rtl_release_event};
  }

  static OwnedQueue timedQueue() {
    tgt_rtl_queue *timed = nullptr;
    ok(__tgt_rtl_acquire_timed_queue(0, &timed));
    return {timed, __tgt_rtl_release_queue};
  }
};

TEST_F(Events, ATicketDeliversTheWorkBeforeIt) {
  // More than Level Zero's chain and the staging buffer hold.
  constexpr int count = 1500;
  const int *data = upload(counting<int>(count, 1));
  std::vector<int> back(count);
  std::vector<tgt_rtl_ticket> tickets;
  for (int index = 0; index < count; ++index) {
    ok(__tgt_rtl_data_retrieve(queue, &back[index], data + index, sizeof(int)));
    tickets.push_back(ticket());
  }
  ok(__tgt_rtl_wait_for_ticket(queue, tickets[count - 3]));
  EXPECT_EQ(back[count - 3], count - 2);
  for (int32_t done = 0; done == 0;)
    ok(__tgt_rtl_poll_ticket(queue, tickets.back(), &done));
  EXPECT_EQ(back, counting<int>(count, 1));
  ok(__tgt_rtl_wait_for_ticket(queue, tickets.front()));
  EXPECT_THAT(errorOf(__tgt_rtl_wait_for_ticket(queue, ticket() + 1)), HasSubstr("no ticket"));
}

TEST_F(Events, AQueueFollowsAnothersEvent) {
  const OwnedQueue other = timedQueue();
  char *data = upload(std::vector<char>(1 << 20));
  ok(__tgt_rtl_data_fill(other.get(), data, 5, 1 << 20));
  ok(__tgt_rtl_follow_event(queue, record(other.get()).get()));
  EXPECT_EQ(download(data + (1 << 20) - 1)[0], 5);

  // The same holds for data that passes through the host.
  for (const size_t size : {8, 100000}) {
    std::vector<char> relay(size);
    ok(__tgt_rtl_data_fill(other.get(), data, size % 100 + 1, size));
    ok(__tgt_rtl_data_retrieve(other.get(), relay.data(), data, size));
    ok(__tgt_rtl_follow_event(queue, record(other.get()).get()));
    ok(__tgt_rtl_data_submit(queue, data + size, relay.data(), size));
    EXPECT_EQ(download(data + size)[0], static_cast<char>(size % 100 + 1));
    ok(__tgt_rtl_synchronize(other.get()));
  }
}

TEST_F(Events, AnotherThreadWaitsWhileTheQueueIsInUse) {
  const int *data = upload(counting<int>(40, 1));
  std::vector<int> back(40);
  std::vector<std::jthread> waiters;
  for (int index = 0; index < 40; ++index) {
    ok(__tgt_rtl_data_retrieve(queue, &back[index], data + index, sizeof(int)));
    waiters.emplace_back([&back, index, event = record(queue)] {
      if (index % 2 == 0)
        ok(__tgt_rtl_wait_for_event(event.get()));
      for (int32_t done = 0; index % 2 != 0 && done == 0; std::this_thread::yield())
        ok(__tgt_rtl_poll_event(event.get(), &done));
      EXPECT_EQ(back[index], index + 1);
    });
  }
}

TEST_F(Events, TheyTellTheTimeAlsoAfterTheirQueueIsGone) {
  using namespace std::chrono;
  OwnedQueue timed = timedQueue();
  const auto before = steady_clock::now();
  const OwnedEvent start = record(timed.get());
  ok(__tgt_rtl_wait_for_event(start.get()));
  std::this_thread::sleep_for(milliseconds(5));
  const OwnedEvent end = record(timed.get());
  ok(__tgt_rtl_synchronize(timed.get()));
  timed.reset();
  uint64_t elapsed = 0;
  ok(__tgt_rtl_get_elapsed_time(start.get(), end.get(), &elapsed));
  // A device's clock need not keep exactly to the host's.
  EXPECT_GE(nanoseconds(elapsed), milliseconds(4));
  EXPECT_LE(nanoseconds(elapsed), (steady_clock::now() - before) * 2);
  EXPECT_THAT(errorOf(__tgt_rtl_get_elapsed_time(start.get(), record(queue).get(), &elapsed)),
              HasSubstr("timed queues"));
}

TEST_F(Events, ADeletedBlockOutlivesTheWorkThatUsesIt) {
  const OwnedQueue other = timedQueue();
  void *block = nullptr;
  ok(__tgt_rtl_data_alloc(0, 64, TGT_RTL_MEMORY_DEVICE, &block));
  ok(__tgt_rtl_data_fill(queue, block, 3, 64));
  const tgt_rtl_ticket filled = ticket();
  ok(__tgt_rtl_follow_event(queue, record(other.get()).get()));
  ok(__tgt_rtl_data_delete_when_done(queue, block, TGT_RTL_MEMORY_DEVICE));
  ok(__tgt_rtl_wait_for_ticket(queue, filled));
  EXPECT_NE(allocate(64), block);
  ok(__tgt_rtl_wait_for_ticket(queue, ticket()));
  EXPECT_THAT(errorOf(__tgt_rtl_data_delete(0, block, TGT_RTL_MEMORY_DEVICE)),
              HasSubstr("not a live allocation"));
  ok(__tgt_rtl_synchronize(other.get()));
}

} // namespace ompspirv::test
