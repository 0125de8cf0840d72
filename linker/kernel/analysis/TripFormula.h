#pragma once

#include "kernel/Unit.h"
#include "omp-spirv/Formula.h"

namespace ompspirv {

/// How many iterations the loop of the fork's region has, or more, from the kernel's arguments
/// alone. Nothing if that depends on memory, or on more than integer arithmetic.
std::optional<Formula> findTripFormula(const Unit &unit, CallInst &fork);

} // namespace ompspirv
