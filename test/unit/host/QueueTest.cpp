// Regions that stay queued. The fake plugin runs work only when it is waited for.
#include "Harness.h"
#include "host/tracing/Ompt.h"

#include <thread>

namespace ompspirv::test {

class Queued : public HostTest {
protected:
  // Under the thread sanitizer libomp starts a tool, which the first routine connects.
  Queued() {
    isMapped(&counter);
    hadTool = ompt::active.exchange(false);
  }
  ~Queued() override { ompt::active = hadTool; }

  /// A kernel's first launch never stays queued.
  void start(int device = 0) {
    enter({whole(counter, to)}, device);
    increment(device);
    EXPECT_EQ(runs, 1);
  }

  int increment(int device = 0) {
    return program.queue({whole(counter, tofrom | parameter)}, kernel, device);
  }

  bool hadTool = false;
  int counter = 0;
  int runs = 0;
  const fake::RegionKernel kernel = [this](auto arguments) {
    ++*as<int>(arguments[0]);
    ++runs;
  };
};

TEST_F(Queued, WorkEndsBeforeTheHostOrAnotherDeviceRuns) {
  start();
  increment();
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(increment(omp_get_initial_device()), 1);
  EXPECT_EQ(runs, 2);
  increment();
  increment(1);
  EXPECT_EQ(runs, 4);
  leave({whole(counter, from)});
}

TEST_F(Queued, ABlockOutlivesTheWorkThatUsesIt) {
  start();
  const int scratch = 0;
  program.queue({whole(counter, parameter), whole(scratch, parameter)}, kernel);
  EXPECT_FALSE(isMapped(&scratch));
  EXPECT_EQ(fake::counts.blocks, 2);
  __tgt_spirv_wait();
  EXPECT_EQ(fake::counts.blocks, 1);
  leave({whole(counter, from)});
}

TEST_F(Queued, AnotherThreadThatIsLastToLeaveGetsTheResult) {
  start();
  increment();
  std::thread([&] { leave({whole(counter, from)}); }).join();
  EXPECT_EQ(counter, 2);
  __tgt_spirv_wait();
}

TEST_F(Queued, NotUnderATool) {
  start();
  ompt::active = true;
  increment();
  ompt::active = false;
  EXPECT_EQ(runs, 2);
  leave({whole(counter, from)});
}

// It runs before the test that makes this device share all memory for good.
TEST_F(Queued, NotWithAPointerThatReachesTheHost) {
  constexpr int device = fake::unifiedMemoryDevice;
  start(device);
  increment(device);
  EXPECT_EQ(runs, 1);
  int unmapped = 0;
  program.queue({section(&unmapped, 0, 0, parameter)}, kernel, device);
  EXPECT_EQ(unmapped, 1);
  leave({whole(counter, from)}, device);
}

} // namespace ompspirv::test
