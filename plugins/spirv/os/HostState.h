// Drivers run inside the user's process. These guards keep each from disturbing the other.
#pragma once

#include "os/DriverSignals.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>

#include <functional>
#include <mutex>

namespace ompspirv {

/// Compilers divide by zero on purpose, and Intel's CPU runtime runs kernels on the waiting thread.
/// Neither may meet the program's traps or rounding mode, nor leave exception flags for it.
class DefaultFloatingPoint {
public:
  DefaultFloatingPoint() {
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { fesetenv(&saved); }
  DefaultFloatingPoint(const DefaultFloatingPoint &) = delete;
  DefaultFloatingPoint &operator=(const DefaultFloatingPoint &) = delete;

private:
  fenv_t saved{};
};

/// Held while a driver starts or compiles, by one thread at a time. Threads that the driver creates
/// get a large stack whatever `ulimit -s` says, and all of the process's cores even if OpenMP has
/// bound this thread to one.
class DriverSection {
public:
  DriverSection();
  ~DriverSection();
  DriverSection(const DriverSection &) = delete;
  DriverSection &operator=(const DriverSection &) = delete;

private:
  std::unique_lock<std::recursive_mutex> lock;
  DefaultFloatingPoint floatingPoint;
  DriverSignals signals;
  cpu_set_t affinity{};
  pthread_attr_t threadDefaults{};
};

/// How many cores the process could use when the plugin was loaded.
unsigned processCores();

/// Starts a thread that lasts as long as the process, may use all its cores and takes no signals.
void startServiceThread(std::function<void()> body);

} // namespace ompspirv
