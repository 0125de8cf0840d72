// --run-pass: some passes on IR that is given as text, for tests and for finding faults.
#pragma once

#include "Pipeline.h"

namespace ompspirv {

/// `program` holds the IR as it was read. Prints it after the passes, which must belong to one
/// stage; `none` prints it as it is. With a shape the IR is one kernel, and what the passes found
/// out about it follows as comments.
void runAlone(Program &program, ArrayRef<std::string> passes, std::optional<Shape> shape);

} // namespace ompspirv
