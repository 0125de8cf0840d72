// Finding and running a stock compiler. Our `clang` and `flang` commands share this.
#pragma once

#include "common/Settings.h"
#include "tools/clang/CommandLine.h"

#include <filesystem>
#include <span>

namespace ompspirv {

std::filesystem::path ownPath();

/// A file in memory that child processes inherit.
struct MemoryFile {
  MemoryFile();
  [[nodiscard]] std::string read() const;

  int descriptor;
  std::string path;
};

struct Stock {
  std::string path;
  /// Clang picks its language from the name that it is called by.
  std::string name;

  [[noreturn]] void replaceProcess(Arguments arguments) const;
};

/// The `tool` of the LLVM that omp-spirv was built with, unless the setting names another.
Stock findStock(const char *tool, const Setting &setting);
/// Other versions emit other runtime calls and other bitcode.
void requireSupportedVersion(const Stock &compiler, const char *tool, const Setting &setting);

Arguments expandResponseFiles(std::span<char *> given);
/// What came in response files may be too long for a command line.
std::string asResponseFile(const Arguments &arguments);

} // namespace ompspirv
