// Tells by hashes whether the host has changed its copy of a mapping. Hold the ledger's lock.
#pragma once

#include "host/sanitizer/Ledger.h"

namespace ompspirv::sanitizer {

/// Starts with no hashes.
void watchHostCopy(Record &record);
/// The device's copy has these bytes, followed by zeros.
void hashInitialValue(Record &record, std::span<const char> bytes);
void forgetHashes(Record &record, uint32_t parts);
/// Hashes those parts anew, and gives the ones that differ from their last hashes.
uint32_t updateHashes(Record &record, uint32_t parts);

} // namespace ompspirv::sanitizer
