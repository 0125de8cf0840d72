#pragma once

#include "common/Error.h"

#include <cstdint>
#include <string_view>

namespace ompspirv {

/// The drivers' codes, sorted by what the user can do about them.
enum class Cause : uint8_t { OutOfMemory, OutOfResources, KernelFault, DeviceLost, Build, Other };

constexpr std::string_view remedyFor(Cause cause) {
  switch (cause) {
  case Cause::OutOfMemory:
    return "Map less data at a time, or stop other programs that use the device";
  case Cause::OutOfResources:
    return "Try a smaller thread_limit or less data, and check that every pointer is mapped";
  case Cause::KernelFault:
    return "Check that every pointer the kernel uses is mapped and every index is in range";
  case Cause::DeviceLost:
    return "The device was lost or reset: check that every pointer is mapped, and look in the "
           "system log for a watchdog or hardware fault";
  case Cause::Build:
    return "Update the driver, or choose another with LIBOMPTARGET_SPIRV_DEVICE";
  case Cause::Other:
    break;
  }
  return "Check the driver's installation, or choose another with LIBOMPTARGET_SPIRV_DEVICE";
}

/// A driver's code as the back end reads it.
struct Diagnosis {
  std::string_view name;
  Cause cause = Cause::Other;
};

[[noreturn]] inline void throwDriverError(std::string_view call, std::string_view device,
                                          int64_t code, Diagnosis diagnosis,
                                          std::string_view log = {}) {
  throw Error(call, " failed on ", device, " with ", diagnosis.name, " (", code, "). ",
              remedyFor(diagnosis.cause), log.empty() ? "" : ". The driver's log:\n", log);
}

} // namespace ompspirv
