// What the plugin uses of AMD's HIP library beyond the part that CUDA has too.
#pragma once

#include "backends/module_api/Api.h"

namespace ompspirv::amd {

using namespace module_api;

/// The fields that the plugin reads. HIP 6.0 fixed this layout, and put that release in the name of
/// the function that fills it.
struct Properties {
  std::array<char, 256> name;
  std::array<uint8_t, 16> uuid;
  std::array<char, 16> unread1;
  size_t memoryBytes;
  size_t sharedMemoryBytes;
  int unread2;
  int waveSize;
  size_t unread3;
  int maxThreads;
  std::array<char, 64> unread4;
  int computeUnits;
  std::array<char, 192> unread5;
  int pciBus;
  int pciDevice;
  int pciDomain;
  std::array<char, 76> unread6;
  int reachesPageableMemory;
  std::array<char, 484> unread7;
  /// The processor and its modes, as in `gfx90a:sramecc+:xnack-`.
  std::array<char, 256> architecture;
  std::array<char, 56> unread8;
};
static_assert(sizeof(Properties) == 1472 && offsetof(Properties, architecture) == 1160);

inline constexpr Result invalidDevice = 101;

inline constexpr int copyByAddresses = 4;
inline constexpr unsigned nonCoherent = 1U << 31;
inline constexpr unsigned eventReleasesToHost = 1U << 31;

/// X(name, result, parameters...)
#define OMP_SPIRV_HIP_FUNCTIONS(X)                                                                 \
  X(hipGetErrorName, const char *, Result code)                                                    \
  X(hipGetDevicePropertiesR0600, Result, Properties *properties, DeviceHandle device)              \
  X(hipGetDevice, Result, DeviceHandle *device)                                                    \
  X(hipSetDevice, Result, DeviceHandle device)                                                     \
  X(hipMemcpyAsync, Result, void *to, const void *from, size_t bytes, int kind, StreamHandle stream)

struct HipApi : ModuleApi {
  /// Throws `Error` if ROCm is not installed.
  static HipApi load();

#define DECLARE(name, Gives, ...) DriverFunction<Gives(__VA_ARGS__)> name{#name};
  OMP_SPIRV_HIP_FUNCTIONS(DECLARE)
#undef DECLARE
};

} // namespace ompspirv::amd
