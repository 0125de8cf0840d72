#pragma once

#include "host/api/Abi.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace ompspirv {

/// An executable or shared library that has target regions or declare-target variables.
struct Module {
  const BinaryDescriptor *descriptor = nullptr;
  uint64_t id = 0;
  std::span<const char> image; ///< The one for our plugin; empty if it has none.
  bool hasOtherImages = false;
  bool requiresUnifiedMemory = false;

  [[nodiscard]] std::span<const OffloadEntry> entries() const {
    return {descriptor->entriesBegin, descriptor->entriesEnd};
  }
};

/// The modules that are in the process now. Its lock is never held across a call to the plugin,
/// since modules come and go under the dynamic loader's lock, which drivers take too.
class Registry {
public:
  void add(Module module);
  /// Gives the module that was removed; one with no descriptor if there was none.
  Module remove(const BinaryDescriptor *descriptor);
  [[nodiscard]] std::vector<Module> modules() const;

  /// Of the module that was added last.
  [[nodiscard]] uint64_t newestId() const { return lastId.load(std::memory_order_acquire); }

private:
  mutable std::mutex mutex;
  std::vector<Module> registered;
  std::atomic<uint64_t> lastId = 0;
};

} // namespace ompspirv
