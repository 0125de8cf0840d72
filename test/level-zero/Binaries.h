// The native binaries that the mock driver takes: its own, and ocloc's for the card it stands for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ompspirv::mock {

struct Binary {
  std::string_view spirv;
  std::string_view buildOptions;
  std::string_view executable; ///< For the OpenCL driver that runs the kernels, or empty.
};

std::string writeBinary(const Binary &binary);
/// Nothing if the bytes are for another device.
std::optional<Binary> readBinary(std::string_view bytes);

} // namespace ompspirv::mock
