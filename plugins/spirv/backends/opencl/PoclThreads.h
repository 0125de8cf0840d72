// Unless they are pinned, two of PoCL's threads that wake together often share one core for a whole
// kernel, which then takes twice as long.
#pragma once

namespace ompspirv::opencl {

/// Has PoCL pin its threads, if the process may use every core. Call it before they start.
void pinPoclThreads(const void *functionOfPocl);

} // namespace ompspirv::opencl
