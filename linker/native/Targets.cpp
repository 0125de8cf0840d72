#include "native/Targets.h"

namespace ompspirv {

const NativeTarget &findNativeTarget(StringRef architecture) {
  for (const NativeTarget *target : {&nvidiaTarget, &intelTarget})
    if (target->hasArchitecture(architecture))
      return *target;
  throw Error("--aot cannot compile for '", architecture.str(),
              "'; give an NVIDIA architecture such as sm_90, or an Intel GPU such as pvc");
}

} // namespace ompspirv
