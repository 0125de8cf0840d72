// The words that HIP adds to declarations. To any other compiler they mean nothing.
#pragma once

#include <hip/hip_version.h>

#ifdef __HIP__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
// Clang drops its own attribute for this target. The device linker reads this one.
#define __launch_bounds__(...) __HIP_THREAD_BOUND(__VA_ARGS__, 0)
#define __HIP_THREAD_BOUND(threads, ...)                                                           \
  __attribute__((annotate("omp-spirv-thread-bound", (unsigned)(threads))))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

// `__noinline__` is a keyword of clang's.
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#define __HIP_DEVICE static __device__ __forceinline__
#define __HIP_BOTH static __host__ __device__ __forceinline__
/// Whatever uses the declaration fails to compile, with the feature's name.
#define __HIP_UNSUPPORTED(feature)                                                                 \
  __attribute__((unavailable("omp-spirv does not support " feature)))
