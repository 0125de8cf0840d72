#pragma once

#include <string>

namespace ompspirv {

/// A driver's library. It stays loaded, since drivers leave threads and exit handlers behind.
class SharedLibrary {
public:
  /// Throws `Error` with the loader's own words.
  explicit SharedLibrary(std::string path, int extraFlags = 0);

  /// Throws `Error` if the library lacks the symbol.
  template <class Function>
  void bind(Function *&function, const char *name) const {
    function = reinterpret_cast<Function *>(symbol(name));
  }

  /// Throws `Error` if the library's LLVM has been tied to another one in the process.
  void requireOwnLlvm() const;

private:
  [[nodiscard]] void *symbol(const char *name) const;

  std::string path;
  void *handle;
};

/// The extra flags for a driver that holds an LLVM or loads one.
int flagsForDriverWithLlvm();

/// The file from which the code at this address was loaded, as an absolute path.
std::string fileContaining(const void *code);

/// Throws `Error` unless there is a device file through which Intel's GPU drivers could work.
/// Without one, loading them only costs time.
void requireGraphicsDeviceFile();

} // namespace ompspirv
