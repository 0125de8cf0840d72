#pragma once

#include <link.h>
#include <signal.h>

#include <array>
#include <cstddef>

namespace ompspirv {

/// While it lives, the libraries of drivers install no signal handler: their LLVM and PoCL would
/// replace a dozen of the program's. The program's own threads go on installing theirs, and so does
/// Intel's GPU driver, which moves shared memory back to the host when the host faults on it.
/// One thread at a time may have one.
class DriverSignals {
public:
  DriverSignals();
  ~DriverSignals();
  DriverSignals(const DriverSignals &) = delete;
  DriverSignals &operator=(const DriverSignals &) = delete;

  /// Call it between opening a driver and calling it.
  static void noteNewLibraries();
  /// Whether the library is one of those that may install no handler.
  static bool restrains(const dl_phdr_info &library);

private:
  static constexpr int standardSignals = 32;

  DriverSignals *const outer;
  const size_t earlierLibraries;
  size_t notedLibraries = earlierLibraries;
  std::array<struct sigaction, standardSignals> handlers{};
  stack_t signalStack{};
};

} // namespace ompspirv
