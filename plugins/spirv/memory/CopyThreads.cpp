#include "memory/CopyThreads.h"

#include "core/Arithmetic.h"
#include "os/HostState.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstring>
#include <exception>
#include <mutex>

namespace ompspirv {
namespace {

constexpr unsigned maxLanes = 8;

class Crew {
public:
  void run(unsigned lanes, const std::function<void(unsigned)> &work) {
    const std::unique_lock turn(turnMutex, std::try_to_lock);
    if (!turn.owns_lock()) {
      work(0);
      return;
    }
    std::unique_lock lock(mutex);
    for (; threads + 1 < lanes; ++threads)
      startServiceThread([this] { serve(); });
    job = &work;
    nextLane = 1;
    laneLimit = lanes;
    failure = nullptr;
    offered.notify_all();

    runLane(0, lock);
    laneLimit = 0;
    finished.wait(lock, [&] { return working == 0; });
    if (failure)
      std::rethrow_exception(failure);
  }

private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex);
    for (;;) {
      offered.wait(lock, [&] { return nextLane < laneLimit; });
      runLane(nextLane++, lock);
      finished.notify_one();
    }
  }

  void runLane(unsigned lane, std::unique_lock<std::mutex> &lock) {
    ++working;
    lock.unlock();
    std::exception_ptr thrown;
    try {
      (*job)(lane);
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    --working;
    if (!failure)
      failure = std::move(thrown);
  }

  std::mutex turnMutex;
  std::mutex mutex;
  std::condition_variable offered;
  std::condition_variable finished;
  const std::function<void(unsigned)> *job = nullptr;
  std::exception_ptr failure;
  unsigned threads = 0;
  unsigned nextLane = 0;
  unsigned laneLimit = 0;
  unsigned working = 0;
};

} // namespace

unsigned copyLaneCount() { return std::min(processCores(), maxLanes); }

void runOnCopyThreads(unsigned lanes, const std::function<void(unsigned)> &work) {
  // Never destroyed: its threads outlive every exit handler.
  static Crew &crew = *new Crew;
  crew.run(std::min(lanes, copyLaneCount()), work);
}

void copyHostMemory(void *to, const void *from, uint64_t size) {
  constexpr uint64_t piece = mebibytes(2);
  const bool overlap =
      addressOf(to) < addressOf(from) + size && addressOf(from) < addressOf(to) + size;
  if (size < 2 * piece || overlap) {
    std::memmove(to, from, size);
    return;
  }
  std::atomic<uint64_t> next = 0;
  runOnCopyThreads(
      static_cast<unsigned>(std::min<uint64_t>(size / piece, maxLanes)), [&](unsigned) {
        for (uint64_t offset = next.fetch_add(piece); offset < size; offset = next.fetch_add(piece))
          std::memcpy(static_cast<char *>(to) + offset, static_cast<const char *>(from) + offset,
                      std::min(piece, size - offset));
      });
}

} // namespace ompspirv
