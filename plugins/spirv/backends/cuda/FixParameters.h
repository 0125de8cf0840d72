#pragma once

#include "backends/Backend.h"

namespace ompspirv::cuda {

/// Turns the PTX's loads of these parameters into constants, which the driver's compiler then
/// folds. The kernel still takes them, so a load in any other form can stay as it is.
std::string fixParameters(const std::string &ptx, std::string_view entryPoint,
                          std::span<const FixedParameter> fixed);

} // namespace ompspirv::cuda
