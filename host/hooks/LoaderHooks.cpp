#include "host/hooks/LoaderHooks.h"

#include <dlfcn.h>

#define VISIBLE extern "C" __attribute__((visibility("default")))

namespace {

thread_local void (*lockedFunction)(void *);
thread_local void *lockedArgument;
thread_local void (*watcher)();

void doNothing() {}

/// To look up an indirect function, `dlsym` calls its resolver, and holds the lock meanwhile.
void runLocked(void (*function)(void *), void *argument) {
  lockedFunction = function;
  lockedArgument = argument;
  if (dlsym(RTLD_DEFAULT, "ompSpirvRunLocked") == nullptr)
    function(argument);
}

void watchLibraryStarts(void (*function)()) { watcher = function; }

bool canWatchLibraryStarts() {
  Dl_info found{};
  Dl_info self{};
  return dladdr(dlsym(RTLD_DEFAULT, "__gmon_start__"), &found) != 0 &&
         dladdr(reinterpret_cast<void *>(doNothing), &self) != 0 &&
         found.dli_fbase == self.dli_fbase;
}

} // namespace

extern "C" decltype(&doNothing) resolveRunLocked() {
  lockedFunction(lockedArgument);
  return doNothing;
}

VISIBLE void ompSpirvRunLocked() __attribute__((ifunc("resolveRunLocked")));

/// The C library's start-up code, which is part of every shared library, calls this if it exists.
VISIBLE void __gmon_start__() {
  if (watcher != nullptr)
    watcher();
}

VISIBLE const ompspirv::LoaderHooks ompSpirvLoaderHooks{runLocked, watchLibraryStarts,
                                                        canWatchLibraryStarts};
