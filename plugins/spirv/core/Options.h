#pragma once

#include "omp-spirv/Image.h"

#include <cstdint>
#include <optional>
#include <string>

namespace ompspirv {

/// The settings that concern the plugin, read and checked once.
struct Options {
  /// Throws `Error` for a bad value.
  static Options fromEnvironment();

  [[nodiscard]] uint64_t stackBytesOn(bool isGpu) const {
    return stackBytes.value_or(uint64_t{isGpu ? 16U : 256U} << 10);
  }

  std::string backend;    ///< Empty for all.
  std::string deviceText; ///< Empty for all.
  std::string deviceType; ///< Empty for the default choice.
  bool subDevices = false;
  std::optional<Shape> shape;
  std::optional<bool> debugs; ///< Nothing if that depends on whether a debugger is attached.
  std::string cacheDirectory; ///< Empty if there is nowhere to keep one.
  uint64_t cacheBytes = uint64_t{1} << 30;
  std::optional<uint64_t> buildThreads;
  uint64_t heapBytes = uint64_t{256} << 20;
  std::optional<uint64_t> stackBytes;
  uint64_t printfBytes = uint64_t{8} << 20;
  std::optional<uint64_t> poolThreshold;
  uint32_t teams = 0;            ///< 0 if not set.
  uint32_t teamsThreadLimit = 0; ///< Likewise.
};

} // namespace ompspirv
