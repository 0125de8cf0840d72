#pragma once

#include <string>
#include <vector>

namespace ompspirv {

/// The path of one of the programs that are installed with the plugin.
std::string ownProgram(const char *name);

/// Runs a program to its end, with its output in the file `log`. It gets `descriptors` as numbers 3
/// and up. Returns the wait status, or 0 if this process reaps its children itself. Throws `Error`
/// if the program cannot be started.
int runChild(std::vector<std::string> command, const std::string &log,
             const std::vector<int> &descriptors = {});

} // namespace ompspirv
