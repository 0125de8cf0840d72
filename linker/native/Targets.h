// The devices that --aot can compile for. Each vendor has a folder, and a row in Targets.cpp.
#pragma once

#include "spirv/Features.h"

namespace ompspirv {

/// Code for one architecture, under the name that the plugin will look for.
struct NativeBinary {
  std::string architecture;
  std::string code;
};

struct NativeTarget {
  bool (*hasArchitecture)(StringRef name);
  /// What its devices have. The variant with exactly those that the kernel wants is compiled.
  Features (*features)(StringRef architecture);
  /// Nothing if the architecture lacks `double`, and the module uses it.
  SmallVector<NativeBinary> (*compile)(StringRef spirv, StringRef entryPoint,
                                       StringRef architecture);
};

extern const NativeTarget nvidiaTarget;
extern const NativeTarget amdTarget;
extern const NativeTarget intelTarget;

/// Throws `Error` if no vendor has that architecture.
const NativeTarget &findNativeTarget(StringRef architecture);

} // namespace ompspirv
