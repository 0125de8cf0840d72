// What the user reads when a kernel crashes on a CPU, where that is a signal and no driver's error.
#pragma once

#include "host/devices/OffloadDevice.h"
#include "host/mapping/Items.h"

#include <functional>

namespace ompspirv {

/// For `__tgt_rtl_watch_crashes`.
void reportCrash(const tgt_rtl_crash *crash);

/// Call it before the kernel's first launch. `note`, if there is one, gives a further line or
/// nothing.
void nameForCrashes(OffloadDevice &device, tgt_rtl_kernel *kernel, std::string_view name,
                    std::function<std::string()> note = {});

/// While it lives, the report of a crash in this kernel names the pointers that were not mapped.
class RunningRegion {
public:
  RunningRegion(tgt_rtl_kernel *kernel, std::span<const Item> items);
  ~RunningRegion();
  RunningRegion(const RunningRegion &) = delete;
  RunningRegion &operator=(const RunningRegion &) = delete;

  tgt_rtl_kernel *const kernel;
  const std::span<const Item> items;

private:
  bool isListed;
};

} // namespace ompspirv
