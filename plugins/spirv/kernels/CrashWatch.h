#pragma once

#include "omp-spirv/rtl.h"
#include "os/KernelAddresses.h"

#include <span>

namespace ompspirv {

/// While it lives, a crash in one kernel's code is reported as that kernel's.
class CrashWatch {
public:
  /// See `__tgt_rtl_watch_crashes`.
  static void reportTo(void (*report)(const tgt_rtl_crash *));

  CrashWatch(tgt_rtl_kernel *kernel, std::span<const AddressRange> code);
  ~CrashWatch();
  CrashWatch(const CrashWatch &) = delete;
  CrashWatch &operator=(const CrashWatch &) = delete;

private:
  tgt_rtl_kernel *kernel;
};

} // namespace ompspirv
