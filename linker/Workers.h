#pragma once

#include "Pipeline.h"

namespace ompspirv {

/// Compiles every kernel in both shapes, in at most `workers` processes, and gives the image.
std::string buildImage(const Program &program, const LinkOptions &options, size_t workers);

} // namespace ompspirv
