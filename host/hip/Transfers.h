// Copies and fills in a stream. The pointers say which way a copy goes, whatever the program does.
#pragma once

#include "host/hip/Stream.h"

namespace ompspirv::hip {

/// Where the rows of a box of bytes start.
struct Rows {
  char *first;
  size_t pitch = 0;
  size_t slicePitch = 0;
};

/// These two return once pageable memory is done with, or managed or pinned memory if `waits`. Work
/// on device memory alone is never waited for.
void copy(Stream &stream, Rows to, Rows from, hipExtent extent, bool waits);
/// `pattern` is repeated along each row.
void fill(Stream &stream, Rows to, std::span<const char> pattern, hipExtent extent, bool waits);

} // namespace ompspirv::hip
