// Declares the linker's primitives, and the services that this runtime owes it. A service that is
// defined with another type does not compile.
#pragma once

#include "omp-spirv/Primitives.h"

#define OMP_SPIRV_PURE [[gnu::const, gnu::nothrow]]

#define EFFECT_Pure OMP_SPIRV_PURE
#define EFFECT_Marks
#define EFFECT_Checks
#define EFFECT_Meets
#define EFFECT_Shows
#define EFFECT_Any
#define EFFECT_Ends __attribute__((noreturn))
#define DECLARE_PRIMITIVE(name, symbol, effect, pass, ...)                                         \
  EFFECT_##effect Routine<__VA_ARGS__> __omp_spirv_##symbol;
#define DECLARE_SERVICE(name, symbol, when, ...) Routine<__VA_ARGS__> __omp_spirv_##symbol;

namespace ompspirv {
extern "C" {
OMP_SPIRV_PRIMITIVES(DECLARE_PRIMITIVE)
OMP_SPIRV_SERVICES(DECLARE_SERVICE)
}
} // namespace ompspirv
