// SPIR-V is compiled in a child process, since that takes LLVM.
#pragma once

#include "backends/module_api/Context.h"

namespace ompspirv::module_api {

/// Changes whenever the translator's output for the card might.
std::string translatorIdentity(const Card &card);

/// Throws `Error` with what the translator printed.
std::string translate(const Card &card, std::span<const char> spirv);

} // namespace ompspirv::module_api
