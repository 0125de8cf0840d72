// Clang compiles a file for the host first, and then again for each device. Notes carry facts from
// the first compile to the others, as comments in the assembly text of the host's module.
#pragma once

#include "Clang.h"

#include <map>
#include <set>

namespace ompspirv {

class HostNotes {
public:
  explicit HostNotes(clang::CompilerInstance &compiler) : compiler(compiler) {}

  /// On the host. A value is one line, and a key can have several.
  void add(const llvm::Twine &key, const llvm::Twine &value);
  /// On the host, at the end of the file.
  void write();
  /// On a device.
  const std::set<std::string> &find(const llvm::Twine &key);

private:
  void read();

  clang::CompilerInstance &compiler;
  std::map<uint64_t, std::set<std::string>> values; ///< By a hash of the key.
  bool isRead = false;
};

} // namespace ompspirv
