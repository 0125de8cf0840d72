#include "native/Targets.h"

namespace ompspirv {

const NativeTarget &findNativeTarget(StringRef architecture) {
  for (const NativeTarget *target : {&nvidiaTarget, &amdTarget, &intelTarget})
    if (target->hasArchitecture(architecture))
      return *target;
  throw Error("--aot cannot compile for '", architecture.str(),
              "'; give an NVIDIA architecture such as sm_90, one of AMD's from gfx900 on, such as "
              "gfx90a or gfx90a:xnack+, or an Intel GPU such as pvc");
}

} // namespace ompspirv
