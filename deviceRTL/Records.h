// Room in the buffer of Messages.h.
#pragma once

#include "omp-spirv/Messages.h"

namespace ompspirv {

/// Writes a record's header, and gives the room that follows it. Null if the buffer is full.
char *reserveRecord(MessageKind kind, uint64_t bodyBytes);

} // namespace ompspirv
