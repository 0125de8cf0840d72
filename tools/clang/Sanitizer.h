// What -fsanitize=address asks of a link, beyond what the stock compilers do for it.
#pragma once

#include "tools/clang/CommandLine.h"

#include <filesystem>

namespace ompspirv {

/// The device linker's option that adds the checks.
inline constexpr const char *sanitizeOption = "--sanitize";

/// After `-Xarch_host`, the option is for the host alone.
bool checksKernels(const Arguments &given);

/// What to put in front of a command of clang's that offloads.
Arguments sanitizerArguments(const Arguments &given, const std::filesystem::path &libraries);

} // namespace ompspirv
