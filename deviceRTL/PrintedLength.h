#pragma once

#include "Runtime.h"

namespace ompspirv {

/// How many bytes the host will print for this call of printf. Also stores the count for each `%n`.
int32_t printedLength(const char *format, const uint64_t *arguments);

} // namespace ompspirv
