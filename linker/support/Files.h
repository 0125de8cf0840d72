// Files and other programs. Failures throw `Error`.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/Twine.h>

#include <string>

namespace ompspirv {

std::string readFile(const llvm::Twine &path);
void writeFile(const llvm::Twine &path, llvm::StringRef bytes);

class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::string file(const llvm::Twine &name) const {
    return (path + "/" + name).str();
  }

  /// The first word is a path, or a name to find on PATH. The error quotes what it printed.
  void run(llvm::ArrayRef<llvm::StringRef> command) const;

private:
  llvm::SmallString<64> path;
};

} // namespace ompspirv
