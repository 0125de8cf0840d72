// A plugin whose kernels are C++ functions. It is stricter than a driver: queued work runs only
// when waited for, fresh memory holds garbage, and a copy that leaves its block fails.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace fake {

inline constexpr int deviceCount = 3;
inline constexpr int unifiedMemoryDevice = 2;
inline constexpr uint64_t memoryBytes = uint64_t{1} << 30;
inline constexpr uint8_t garbage = 0xa5;

/// One that throws stands for a fault on the device.
using RegionKernel = std::function<void(std::span<const uint64_t> arguments)>;

/// The image's bytes are this object's.
struct Image {
  static constexpr uint64_t expectedMagic = 0x66616b65;
  uint64_t magic = expectedMagic;
  std::map<std::string, RegionKernel> kernels;
  std::map<std::string, std::vector<char>> globals;
};

struct Counts {
  std::atomic<int64_t> blocks, images, queues; ///< Live ones.
  std::atomic<int64_t> allocations, writes, reads, waits;
};
inline Counts counts;

/// What it says of every kernel.
inline uint64_t hostArguments = 0;

/// For a kernel: where its image keeps a global.
void *global(const std::string &name);

} // namespace fake
