// The adapter for flang 22's OpenMP, as tools/flang leaves it. Both compilers call the same
// runtime, so this one rewrites flang's forms as clang's, and clang's adapter does the rest.
#pragma once

#include "omp-spirv/Flang.h"
#include "program/Program.h"

namespace ompspirv {

void repairFlangOutput(Program &program);
void unpackCaptures(Program &program);
void placeFlangTemporaries(Program &program);
void shareFlangLoops(Program &program);
void matchFlangCalls(Program &program);

/// The functions that flang defined.
SmallVector<Function *> flangFunctions(Module &module);

} // namespace ompspirv
