// Command lines that compile or link HIP.
#pragma once

#include "tools/clang/CommandLine.h"

#include <filesystem>

namespace ompspirv {

/// The `clang++` command that does what `hipcc` is asked to.
Arguments fromHipcc(const Arguments &given);

/// Gives nothing unless the arguments ask for HIP on SPIR-V. `libraries` is the folder of our
/// configuration files.
std::optional<Arguments> hipArguments(const Arguments &given,
                                      const std::filesystem::path &libraries);

} // namespace ompspirv
