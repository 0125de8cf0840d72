// All of HIP but its narrow floating-point types, complex numbers and cooperative groups.
#pragma once

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

// Programs count on these, since AMD's header includes them.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>
#endif

#ifdef __HIP__
#include <hip/detail/Atomics.h>
#include <hip/detail/Bits.h>
#include <hip/detail/Blocks.h>
#include <hip/detail/Rounding.h>
#include <hip/detail/SpecialFunctions.h>
#include <hip/detail/Warps.h>

#define hipLaunchKernelGGL(kernel, ...) __HIP_LAUNCH((kernel), __VA_ARGS__)
#define __HIP_LAUNCH(kernel, blocks, threads, sharedBytes, stream, ...)                            \
  do {                                                                                             \
    kernel<<<(blocks), (threads), (sharedBytes), (stream)>>>(__VA_ARGS__);                         \
  } while (0)
/// Hides the commas of a template's arguments from `hipLaunchKernelGGL`.
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#endif
