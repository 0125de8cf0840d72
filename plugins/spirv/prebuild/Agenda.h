#pragma once

#include "backends/Backend.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

namespace ompspirv {

/// Which of an image's kernels to build next. Those that follow a needed one come from the same
/// file, and are the likeliest to be needed too. Each needed kernel earns only so many others, so a
/// program with thousands of which it runs a few does not have them all built.
class Agenda {
public:
  struct Job {
    size_t kernel = 0;
    std::vector<FixedParameter> fixed; ///< For a version of it.
  };

  Agenda(size_t kernelCount, size_t earnedByEach)
      : isTaken(kernelCount), left(kernelCount), earnedByEach(earnedByEach) {}

  /// The program builds this one itself, unless it has been taken.
  void noteNeeded(size_t kernel) {
    const std::scoped_lock lock(mutex);
    if (kernel >= isTaken.size())
      return;
    if (!isTaken[kernel])
      markTaken(kernel);
    next = kernel;
    earned += earnedByEach;
    changed.notify_all();
  }

  /// These come first, since the program is running the kernel.
  void order(Job version) {
    const std::scoped_lock lock(mutex);
    if (version.kernel >= isTaken.size())
      return;
    orders.push_back(std::move(version));
    changed.notify_all();
  }

  /// Waits until there is one.
  Job take() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return hasWork(); });
    ++building;
    if (!orders.empty()) {
      Job version = std::move(orders.front());
      orders.pop_front();
      return version;
    }
    while (isTaken[next])
      next = (next + 1) % isTaken.size();
    markTaken(next);
    --earned;
    return {next, {}};
  }

  void noteDone() {
    const std::scoped_lock lock(mutex);
    --building;
  }

  /// When nothing can be built.
  void abandon() {
    const std::scoped_lock lock(mutex);
    isAbandoned = true;
  }

  bool isIdle() {
    const std::scoped_lock lock(mutex);
    return building == 0 && !hasWork();
  }

private:
  [[nodiscard]] bool hasWork() const {
    return !isAbandoned && (!orders.empty() || (earned != 0 && left != 0));
  }

  void markTaken(size_t kernel) {
    isTaken[kernel] = true;
    --left;
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<bool> isTaken;
  std::deque<Job> orders;
  bool isAbandoned = false;
  size_t left;
  size_t earnedByEach;
  size_t earned = 0;
  size_t next = 0;
  size_t building = 0;
};

} // namespace ompspirv
