#include "host/process/DriverExit.h"

#include "common/Imports.h"

#include <algorithm>
#include <cstdlib>
#include <cxxabi.h>
#include <mutex>
#include <optional>
#include <string_view>
#include <unistd.h>
#include <utility>
#include <vector>

namespace ompspirv {
namespace {

struct Handler {
  void (*run)(void *);
  void *argument;
  void *library;
};

std::mutex handlersMutex;
pid_t owner;
size_t programLibraries;

/// Never destroyed, since it is read at exit.
std::vector<Handler> &handlers() {
  static auto &list = *new std::vector<Handler>;
  return list;
}

/// Takes the place of `__cxa_atexit`.
int keepHandler(void (*run)(void *), void *argument, void *library) {
  const std::scoped_lock lock(handlersMutex);
  handlers().push_back({run, argument, library});
  return 0;
}

std::optional<Handler> takeLatest(const void *library) {
  const std::scoped_lock lock(handlersMutex);
  const auto found = std::find_if(handlers().rbegin(), handlers().rend(), [&](const Handler &each) {
    return library == nullptr || each.library == library;
  });
  if (found == handlers().rend())
    return std::nullopt;
  const Handler handler = *found;
  handlers().erase(std::next(found).base());
  return handler;
}

/// Null stands for all libraries.
void runHandlers(const void *library) {
  // A child of fork has none of the threads that they may wait for.
  if (getpid() == owner)
    while (const std::optional<Handler> handler = takeLatest(library))
      handler->run(handler->argument);
}

/// Takes the place of `__cxa_finalize`, which a library calls when it is closed.
void finalizeLibrary(void *library) {
  runHandlers(library);
  abi::__cxa_finalize(library);
}

/// It builds tables at its first use, as a driver's compiler does. It is linked into the plugin,
/// or is a library of its own.
bool holdsValidator(const dl_phdr_info &library) {
  const std::string_view name = library.dlpi_name;
  return name.ends_with("/libomptarget.rtl.spirv.so") || name.ends_with("/libSPIRV-Tools.so");
}

} // namespace

void reserveTurnForDriverExit() {
  (void)std::atexit([] { runHandlers(nullptr); });
}

void markProgramLibraries() {
  owner = getpid();
  programLibraries = loadedLibraries().size();
}

void collectDriverExitHandlers() {
  const std::vector<dl_phdr_info> libraries = loadedLibraries();
  // While the loader starts a driver and each library that it needs, this list stays the same.
  static unsigned long long loadsSeen = 0;
  if (std::exchange(loadsSeen, libraries.front().dlpi_adds) == libraries.front().dlpi_adds)
    return;
  for (size_t index = 0; index < libraries.size(); ++index)
    if (index >= programLibraries || holdsValidator(libraries[index]))
      redirectImports(libraries[index],
                      {{"__cxa_atexit", keepHandler}, {"__cxa_finalize", finalizeLibrary}},
                      "Offloading from a static destructor or an atexit handler may crash");
}

} // namespace ompspirv
