// The image for debuggers. A program with files that were compiled with `-g -O0` is linked a second
// time, in the CPU shape alone and with its source marked. The result is a whole image, with
// globals and function ids of its own, so the ordinary one is the same as without it.
#pragma once

#include "Pipeline.h"
#include "support/ChildTask.h"

namespace ompspirv {

class DebugImage {
public:
  /// Starts on it in another process, if the program wants one. No pass may have run yet.
  DebugImage(Program &program, const LinkOptions &options, size_t workers);

  /// Gives the ordinary image with this one inside. If this one failed, it only warns.
  std::string addTo(std::string ordinary);

private:
  std::optional<ChildTask> task;
};

/// For a job of the image for debuggers. Nothing if the kernel has no marks, and is to be compiled
/// as usual.
std::optional<std::vector<Variant>> compileForDebugger(const Program &program,
                                                       const KernelSource &source, Shape shape,
                                                       ImageWriter &image);

} // namespace ompspirv
