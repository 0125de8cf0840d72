// The commands that stock flang's driver would run, and running them.
#pragma once

#include "tools/clang/CommandLine.h"

namespace ompspirv {

/// A program and its arguments.
using Job = Arguments;

struct Plan {
  std::vector<Job> jobs;
  /// What the driver has to say, without the lines that introduce it.
  std::string diagnostics;
  std::string introduction;
};

/// No jobs if the driver finds an error, or answers by itself.
Plan askDriver(const std::string &flang, const Arguments &arguments);

/// Throws `JobFailed` if the job does, which has then said why. `preload` is a library for
/// LD_PRELOAD, and `errorsPath` a file that takes the place of the standard error.
void run(const Job &job, const std::string &preload = "", const std::string &errorsPath = "");
struct JobFailed {
  int status;
};

} // namespace ompspirv
