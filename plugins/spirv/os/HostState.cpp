#include "os/HostState.h"

#include <algorithm>
#include <thread>

namespace ompspirv {
namespace {

/// Only address space until it is used. A CPU driver keeps a whole group's private memory there.
constexpr size_t driverStackBytes = size_t{64} << 20;

cpu_set_t currentAffinity() noexcept {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

const cpu_set_t processAffinity = currentAffinity();

std::recursive_mutex sectionMutex;

} // namespace

DriverSection::DriverSection() : lock(sectionMutex), affinity(currentAffinity()) {
  sched_setaffinity(0, sizeof processAffinity, &processAffinity);

  pthread_getattr_default_np(&threadDefaults);
  size_t stackBytes = 0;
  pthread_attr_getstacksize(&threadDefaults, &stackBytes);
  pthread_attr_setstacksize(&threadDefaults, std::max(stackBytes, driverStackBytes));
  pthread_setattr_default_np(&threadDefaults);
  pthread_attr_setstacksize(&threadDefaults, stackBytes);
}

DriverSection::~DriverSection() {
  pthread_setattr_default_np(&threadDefaults);
  pthread_attr_destroy(&threadDefaults);
  sched_setaffinity(0, sizeof affinity, &affinity);
}

unsigned processCores() { return std::max(1, CPU_COUNT(&processAffinity)); }

void startServiceThread(std::function<void()> body) {
  std::thread([body = std::move(body)] {
    sigset_t signals{};
    sigfillset(&signals);
    // A bad pointer must still reach the program's crash handler.
    sigdelset(&signals, SIGSEGV);
    sigdelset(&signals, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    sched_setaffinity(0, sizeof processAffinity, &processAffinity);
    body();
  }).detach();
}

} // namespace ompspirv
