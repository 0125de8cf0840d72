#include "os/DriverSignals.h"

#include "backends/Quirks.h"
#include "common/Imports.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <set>

namespace ompspirv {
namespace {

std::atomic<DriverSignals *> innermost;

std::mutex restrainedMutex;
/// Never destroyed, since exit handlers build kernels too.
std::set<const void *> &restrainedLibraries() {
  static auto &libraries = *new std::set<const void *>;
  return libraries;
}

int filteredSigaction(int number, const struct sigaction *wanted, struct sigaction *present) {
  return sigaction(number, innermost != nullptr ? nullptr : wanted, present);
}

sighandler_t filteredSignal(int number, sighandler_t wanted) {
  if (innermost == nullptr)
    return signal(number, wanted);
  struct sigaction present{};
  return sigaction(number, nullptr, &present) == 0 ? present.sa_handler : SIG_ERR;
}

bool needsSignalHandlers(const dl_phdr_info &library) {
  std::error_code absent;
  return Quirks::ofLibrary(std::filesystem::canonical(library.dlpi_name, absent))
      .has(Quirk::NeedsSignalHandlers);
}

/// Those past the first `count` that may not have handlers.
std::vector<dl_phdr_info> librariesAfter(size_t count) {
  std::vector<dl_phdr_info> libraries = loadedLibraries();
  libraries.erase(libraries.begin(),
                  libraries.begin() + static_cast<ptrdiff_t>(std::min(count, libraries.size())));
  std::erase_if(libraries, needsSignalHandlers);
  return libraries;
}

} // namespace

DriverSignals::DriverSignals()
    : outer(innermost.exchange(this)), earlierLibraries(loadedLibraries().size()) {
  for (int number = 1; number < standardSignals; ++number)
    sigaction(number, nullptr, &handlers[number]);
  sigaltstack(nullptr, &signalStack);
}

DriverSignals::~DriverSignals() {
  noteNewLibraries();
  // A library that a driver opened for itself has been free to install handlers until now.
  for (const dl_phdr_info &library : librariesAfter(earlierLibraries))
    for (int number = 1; number < standardSignals; ++number)
      if (struct sigaction present{}; sigaction(number, nullptr, &present) == 0 &&
                                      holds(library, reinterpret_cast<void *>(present.sa_handler)))
        sigaction(number, &handlers[number], nullptr);
  sigaltstack(&signalStack, nullptr);
  innermost = outer;
}

void DriverSignals::noteNewLibraries() {
  DriverSignals *self = innermost;
  if (self == nullptr)
    return;
  for (const dl_phdr_info &library : librariesAfter(self->notedLibraries)) {
    redirectImports(library, {{"sigaction", filteredSigaction}, {"signal", filteredSignal}},
                    "It may replace the program's signal handlers");
    const std::scoped_lock lock(restrainedMutex);
    restrainedLibraries().insert(library.dlpi_phdr);
  }
  self->notedLibraries = loadedLibraries().size();
}

bool DriverSignals::restrains(const dl_phdr_info &library) {
  const std::scoped_lock lock(restrainedMutex);
  return restrainedLibraries().contains(library.dlpi_phdr);
}

} // namespace ompspirv
