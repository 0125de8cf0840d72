// Turns the records of Messages.h into text. A kernel with a stray pointer can overwrite them, so
// nothing in them is trusted.
#pragma once

#include "omp-spirv/Messages.h"

#include <cstdio>
#include <span>
#include <string>

namespace ompspirv {

/// What `printf` would have written for the record at the start of `bytes`.
std::string formatRecord(std::span<const char> bytes);

/// Writes each record whole, in order.
void printRecords(std::span<const char> bytes, std::FILE *out, std::FILE *err);

} // namespace ompspirv
