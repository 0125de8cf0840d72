// Turns a user's clang command line into the one that stock clang needs for omp-spirv.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ompspirv {

using Arguments = std::vector<std::string>;

/// `-Xclang`, `-Xlinker` and their kin hand the next argument to another program.
bool forwardsNext(std::string_view argument);
/// Whether it is an option that lists targets, with SPIR-V and no other.
bool namesSpirvAlone(std::string_view argument);
/// Whether it is an option that must follow `-Xarch_host`.
bool isForHostAlone(std::string_view argument);

/// Gives nothing unless the arguments ask for OpenMP offload to SPIR-V. Response files must have
/// been expanded. Throws `Error` for a request that clang cannot serve.
std::optional<Arguments> offloadingArguments(const Arguments &given,
                                             const std::string &configurationFile);

} // namespace ompspirv
