#pragma once

#include "common/Error.h"
#include "omp-spirv/rtl.h"

namespace ompspirv {

inline void checkPluginCall(int32_t status) {
  if (status != 0)
    throw Error(__tgt_rtl_last_error());
}

} // namespace ompspirv
