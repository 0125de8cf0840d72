// The passes that cut a kernel down to the SPIR-V that every driver takes. Pipeline.cpp gives their
// order, and each file its reason.
#pragma once

#include "ir/Builtins.h"
#include "kernel/Unit.h"

namespace ompspirv {

void chooseAtomicWidth(Unit &unit);
void lowerSubGroups(Unit &unit);
void readClock(Unit &unit);
void expandWideOperations(Unit &unit);
void expandAtomics(Unit &unit);
void expandIntrinsics(Unit &unit);
void emulateHalves(Unit &unit);
void splitAggregates(Unit &unit);
void assignAddressSpaces(Unit &unit);
void lowerGenericPointers(Unit &unit);
void splitIntegers(Unit &unit);
void callAtomicBuiltins(Unit &unit);
void tidyForDrivers(Unit &unit);

/// Whether the kernel has atomics that SPV_EXT_shader_atomic_float_add would speed up.
bool addsFloatsAtomically(Unit &unit);
bool usesHalves(Unit &unit);
bool usesSubGroups(Unit &unit);
/// Whether it asks for the time, and so would read the clock of an Intel GPU.
bool countsCycles(Unit &unit);

/// Version 1.2, unless a feature needs more.
std::string emitSpirv(Module &module, Features features);
void validateSpirv(const std::string &bytes);

} // namespace ompspirv
