#pragma once

#include "host/tracing/Report.h"

#include <atomic>
#include <dlfcn.h>

/// The stock library's function of this name, which has the type of ours.
#define OMP_SPIRV_STOCK(name)                                                                      \
  ([] {                                                                                            \
    static const auto function = reinterpret_cast<decltype(&(name))>(stock::symbol(#name));        \
    return function;                                                                               \
  }())

/// LLVM's own libomptarget, which serves the images and devices of every other target.
namespace ompspirv::stock {

/// Opens the library at its first call.
void registerModule(const BinaryDescriptor *descriptor);
void unregisterModule(const BinaryDescriptor *descriptor);

/// 0 until a module with another target's image is registered.
int32_t deviceCount();
/// The count of a stock library that comes before us in the search order, as in a program built
/// for another target that loads a library of ours. 0 if there is none.
int32_t deviceCountIfFirst();
void *symbol(const char *name);

} // namespace ompspirv::stock
