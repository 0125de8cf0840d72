#include "host/process/ExitWatch.h"

#include <atomic>
#include <cxxabi.h>
#include <thread>

namespace ompspirv {
namespace {

std::atomic<std::thread::id> exitingThread;
thread_local bool removingHandlers;

void noteExit(void * /*unused*/) {
  if (!removingHandlers)
    exitingThread = std::this_thread::get_id();
}

} // namespace

// The descriptor stands where a library's handle would, so `dlclose` leaves these handlers alone.
void watchForExit(const BinaryDescriptor *module) {
  abi::__cxa_atexit(noteExit, nullptr, const_cast<BinaryDescriptor *>(module));
}

void stopWatchingForExit(const BinaryDescriptor *module) {
  removingHandlers = true;
  abi::__cxa_finalize(const_cast<BinaryDescriptor *>(module));
  removingHandlers = false;
}

bool isExiting() { return exitingThread.load() != std::thread::id(); }

bool isLeftBehind() { return isExiting() && exitingThread.load() != std::this_thread::get_id(); }

} // namespace ompspirv
