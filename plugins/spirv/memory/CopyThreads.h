// One core moves only a part of what memory or a PCIe link can, so large copies are shared out.
#pragma once

#include <cstdint>
#include <functional>

namespace ompspirv {

/// How many lanes `runOnCopyThreads` has, the caller's thread included.
unsigned copyLaneCount();

/// Calls `work` on the caller's thread with lane 0, and on as many of the other first `lanes` lanes
/// as become free before that call ends. So `work` must take pieces from a shared counter until
/// none is left. Rethrows the first exception.
void runOnCopyThreads(unsigned lanes, const std::function<void(unsigned lane)> &work);

/// `memmove`, on several threads if the size repays it.
void copyHostMemory(void *to, const void *from, uint64_t size);

} // namespace ompspirv
