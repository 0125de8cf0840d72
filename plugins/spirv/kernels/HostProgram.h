// Kernels for a debugger. A program built with `-g -O0` holds a second image, whose kernels are the
// host's machine code with full debug information. On a CPU they take the place of the driver's.
#pragma once

#include "core/Device.h"

namespace ompspirv {

/// The image for debuggers that lies within this one, if the device should run it; else this one.
std::span<const char> chooseImage(const Device &device, std::span<const char> bytes);

/// Opens an image's host code for good, in a way that tells a debugger. Null if it has none.
void *openHostCode(const Image &image);

/// Does that for the image within this one, if a debugger is attached. Breakpoints then find their
/// lines from the start of `main`.
void announceImage(std::span<const char> bytes);

class HostProgram final : public DriverProgram {
public:
  HostProgram(void *library, const Kernel &kernel);

  [[nodiscard]] std::string binary() const override { return {}; }
  /// Runs one group after another on this thread, so that a step never ends in another thread and a
  /// backtrace leads to the directive.
  void run(const Grid &grid, std::span<const uint64_t> arguments) const;

private:
  void (*entry)(const uint64_t *arguments, uint64_t group, uint64_t groups);
};

} // namespace ompspirv
