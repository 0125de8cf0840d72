// SPIR-V becomes PTX in a child process, since that takes LLVM.
#pragma once

#include <span>
#include <string>

namespace ompspirv::cuda {

/// spirv-to-ptx, in the tree that the plugin was loaded from.
std::string translatorPath();

/// Changes whenever the translator's output might.
std::string translatorIdentity(const std::string &translator);

/// Throws `Error` with what the translator printed.
std::string translateToPtx(const std::string &translator, std::span<const char> spirv,
                           unsigned computeCapability);

} // namespace ompspirv::cuda
