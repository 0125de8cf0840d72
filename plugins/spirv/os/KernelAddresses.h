// Where a CPU driver has put the machine code of kernels. That tells a crash in a kernel from one
// in the host's code, and one kernel from another, at no cost to a launch.
#pragma once

#include <cstdint>
#include <vector>

namespace ompspirv {

struct AddressRange {
  uintptr_t begin = 0;
  uintptr_t end = 0;

  [[nodiscard]] bool contains(uintptr_t address) const { return begin <= address && address < end; }
};

/// The executable part of the library that holds this address; empty if none does.
AddressRange codeOfLibraryAt(const void *address);

/// Gathers the code that drivers make on this thread while it lives.
class CodeCollector {
public:
  CodeCollector();
  ~CodeCollector();
  CodeCollector(const CodeCollector &) = delete;
  CodeCollector &operator=(const CodeCollector &) = delete;

  /// For a driver that loads each kernel as a library.
  static void noteLibraryAt(const void *symbol);
  /// For one that makes memory executable. Call it once, with any of its functions.
  static void watchDriver(const void *function);

  std::vector<AddressRange> ranges;
};

} // namespace ompspirv
