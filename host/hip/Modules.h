// The kernels and variables that executables and libraries register, by their addresses on the
// host.
#pragma once

#include "host/hip/Device.h"

namespace ompspirv::hip {

/// A kernel that is built for one device. It lasts as long as its library.
struct Kernel {
  const char *name = nullptr;
  tgt_rtl_image *image = nullptr;
  tgt_rtl_kernel *handle = nullptr;
  tgt_rtl_kernel_info info{};
};

Kernel findKernel(Device &device, const void *onHost);
std::span<char> findVariable(Device &device, const void *onHost);

} // namespace ompspirv::hip
