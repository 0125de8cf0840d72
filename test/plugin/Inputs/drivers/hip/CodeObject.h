// What ROCm's loader reads from a code object, and how HIP lays out its kernel's arguments.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ompspirv::mock {

struct Argument {
  std::string kind;
  uint32_t offset;
  uint32_t size;
};

struct CodeObject {
  /// Ends the process if the image is no code object of version 5 with one kernel, or if that
  /// kernel needs a service that not every machine with a card has.
  explicit CodeObject(const void *image);

  /// The kernel's own, followed by the hidden ones.
  [[nodiscard]] std::string packArguments(void **values, uint32_t groups, uint32_t groupSize) const;

  std::string bytes;
  std::string target; ///< Such as `gfx90a`, with the modes that it insists on.
  std::string kernel;
  uint32_t maxThreads = 0;
  uint32_t staticSharedBytes = 0;
  uint32_t argumentBytes = 0;
  std::vector<Argument> ownArguments;
  std::vector<Argument> hiddenArguments;
  /// If the script keep-spirv stood in for the translator.
  std::optional<std::string> spirv;
};

} // namespace ompspirv::mock
