// The maths functions of the CPU shape, at every width. They are a library of their own, from which
// the linker's `supply-maths` copies what a kernel calls.
#include "Angles.h"
#include "Powers.h"
#include "omp-spirv/Maths.h"

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type.
#define DEFINE_Unary(name, symbol, V)                                                              \
  V symbol(V x) { return maths::name(x); }
#define DEFINE_Binary(name, symbol, V)                                                             \
  V symbol(V x, V y) { return maths::name(x, y); }
#define DEFINE_WIDTH(name, parameters, T, width)                                                   \
  using T##width = maths::Vector<T, width>;                                                        \
  DEFINE_##parameters(name, __omp_spirv_##name##_##T##width, T##width)
#define DEFINE_WIDTHS(name, parameters, T)                                                         \
  DEFINE_##parameters(name, __omp_spirv_##name##_##T##1, T) DEFINE_WIDTH(name, parameters, T, 2)   \
      DEFINE_WIDTH(name, parameters, T, 4) DEFINE_WIDTH(name, parameters, T, 8)                    \
          DEFINE_WIDTH(name, parameters, T, 16)
// NOLINTEND(bugprone-macro-parentheses)
#define DEFINE_Driver(name, parameters)
#define DEFINE_EachLane(name, parameters)
#define DEFINE_Own(name, parameters)                                                               \
  DEFINE_WIDTHS(name, parameters, float) DEFINE_WIDTHS(name, parameters, double)
#define DEFINE(name, parameters, intrinsic, builtin, nvidia, cpu) DEFINE_##cpu(name, parameters)

using namespace ompspirv;

extern "C" {
OMP_SPIRV_MATHS(DEFINE)
}
