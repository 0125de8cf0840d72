#pragma once

#include "Pipeline.h"

namespace ompspirv {

/// The variants of one kernel in one shape, best first. Their code is added to `image`.
std::vector<Variant> compileKernel(const Program &program, const KernelSource &source, Shape shape,
                                   const LinkOptions &options, ImageWriter &image);

} // namespace ompspirv
