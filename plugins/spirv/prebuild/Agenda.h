#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

namespace ompspirv {

/// Which of an image's kernels to build next. Those that follow a needed one come from the same
/// file, and are the likeliest to be needed too. Each needed kernel earns only so many others, so a
/// program with thousands of which it runs a few does not have them all built.
class Agenda {
public:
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

  /// Waits until there is one.
  size_t take() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return hasWork(); });
    while (isTaken[next])
      next = (next + 1) % isTaken.size();
    markTaken(next);
    --earned;
    ++building;
    return next;
  }

  void noteDone() {
    const std::scoped_lock lock(mutex);
    --building;
  }

  /// When nothing can be built.
  void abandon() {
    const std::scoped_lock lock(mutex);
    earned = earnedByEach = 0;
  }

  bool isIdle() {
    const std::scoped_lock lock(mutex);
    return building == 0 && !hasWork();
  }

private:
  [[nodiscard]] bool hasWork() const { return earned != 0 && left != 0; }

  void markTaken(size_t kernel) {
    isTaken[kernel] = true;
    --left;
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<bool> isTaken;
  size_t left;
  size_t earnedByEach;
  size_t earned = 0;
  size_t next = 0;
  size_t building = 0;
};

} // namespace ompspirv
