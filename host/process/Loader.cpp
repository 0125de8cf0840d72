#include "host/process/Loader.h"

#include "common/Imports.h"
#include "host/api/Libomp.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <exception>
#include <sys/stat.h>
#include <utility>

namespace ompspirv::loader {
namespace {

const LoaderHooks *hooks;
bool mayOpen;
bool opensLibraries; ///< And the hooks are there to take the lock.

/// libomp and we open libraries too, but none that offloads or forks.
bool programCallsAny(std::initializer_list<std::string_view> functions) {
  return std::ranges::any_of(loadedLibraries(), [&](const dl_phdr_info &library) {
    return !holds(library, static_cast<const void *>(&hooks)) &&
           !holds(library, reinterpret_cast<void *>(__kmpc_omp_wait_deps)) &&
           importsAny(library, functions);
  });
}

/// The folder has a link for each thread, and the two of any folder.
bool hasOneThread() {
  struct stat threads{};
  return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 3;
}

/// Nsight Compute's library starts a thread from within the driver's first call, and waits for it.
/// That thread needs the loader's lock.
bool isUnderNvidiasProfiler() { return std::getenv("NV_TPS_LAUNCH_TOKEN") != nullptr; }

} // namespace

bool inspectProgram() {
  // With `dlsym` it can reach all the others, as the sanitizers do.
  mayOpen = programCallsAny({"dlopen", "dlmopen", "dlsym"});
  if (mayOpen || programCallsAny({"fork", "_Fork", "forkpty", "daemon"}))
    hooks = loadLoaderHooks();
  opensLibraries = mayOpen && hooks != nullptr && !isUnderNvidiasProfiler();
  return hooks != nullptr && hooks->canWatchLibraryStarts();
}

bool mayOpenLibraries() { return mayOpen; }

void withLock(const std::function<void()> &work) {
  if (!opensLibraries) {
    work();
    return;
  }
  struct Call {
    const std::function<void()> &work;
    std::exception_ptr failure;
  } call{work};
  hooks->runLocked(
      [](void *argument) {
        auto &call = *static_cast<Call *>(argument);
        try {
          call.work();
        } catch (...) {
          call.failure = std::current_exception();
        }
      },
      &call);
  if (call.failure)
    std::rethrow_exception(call.failure);
}

void startLibomp() {
  static bool isDone = false;
  if (!opensLibraries || std::exchange(isDone, true))
    return;
  if (hasOneThread() || !programCallsAny({"__kmpc_fork_call"}))
    (void)omp_get_default_device();
}

void callBeforeEachLibraryStarts(void (*function)()) { hooks->watchLibraryStarts(function); }

} // namespace ompspirv::loader
