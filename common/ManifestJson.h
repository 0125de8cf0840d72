// The manifest of an image as text.
#pragma once

#include "omp-spirv/Image.h"

namespace ompspirv {

std::string printArgumentTypes(std::span<const ArgumentType> arguments);
std::string printManifest(const Manifest &manifest);

/// Throws `Error`, which names the fault, unless every key is there with a value of its type.
Manifest parseManifest(std::span<const char> text);

} // namespace ompspirv
