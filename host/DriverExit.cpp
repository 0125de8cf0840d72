#include "host/DriverExit.h"

#include "common/Imports.h"

#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace ompspirv {
namespace {

struct Handler {
  void (*run)(void *);
  void *argument;
  Handler *earlier;
};

std::atomic<Handler *> latestHandler;
pid_t owner;

/// Takes the place of `__cxa_atexit`.
int keepHandler(void (*run)(void *), void *argument, void * /*library*/) {
  auto *handler = new Handler{run, argument, latestHandler};
  while (!latestHandler.compare_exchange_weak(handler->earlier, handler)) {
  }
  return 0;
}

void runHandlers() {
  // A child of fork has none of the threads that they may wait for.
  if (getpid() != owner)
    return;
  while (Handler *handler = latestHandler.exchange(nullptr))
    while (handler != nullptr) {
      handler->run(handler->argument);
      delete std::exchange(handler, handler->earlier);
    }
}

} // namespace

size_t countLoadedLibraries() { return loadedLibraries().size(); }

void backdateExitHandlers(size_t count) {
  owner = getpid();
  (void)std::atexit(runHandlers);
  const std::vector<dl_phdr_info> libraries = loadedLibraries();
  for (size_t index = count; index < libraries.size(); ++index)
    // The handle is kept, since dlclose would no longer run the library's handlers.
    if (dlopen(libraries[index].dlpi_name, RTLD_LAZY | RTLD_NOLOAD) != nullptr)
      redirectImport(libraries[index], "__cxa_atexit", reinterpret_cast<void *>(keepHandler));
}

} // namespace ompspirv
