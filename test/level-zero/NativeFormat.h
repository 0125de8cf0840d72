#pragma once

#include <cstdint>

namespace ompspirv::mock {

/// Starts the mock driver's native binaries. The SPIR-V follows, then the executor's binary if any.
struct NativeHeader {
  static constexpr uint64_t expectedMagic = 0x455a2d4b434f4d;

  uint64_t magic = expectedMagic;
  uint64_t spirvBytes = 0;
  uint64_t reachesPast4Gb = 0;
};

} // namespace ompspirv::mock
