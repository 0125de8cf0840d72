// Clang reads this before every file. A function of the C library gets into namespace std with only
// the overloads that are declared by then, so the device's must come first.
#pragma once

#ifdef __HIP__
#pragma clang system_header

#include <hip/hip_common.h>

#include <stddef.h>

// The device runtime has these.
extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size);
__device__ void free(void *block);
__device__ __attribute__((noreturn)) void abort();
__device__ __attribute__((noreturn)) void __assert_fail(const char *condition, const char *file,
                                                        unsigned line, const char *function);
}
__HIP_DEVICE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
__HIP_DEVICE void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

#include <hip/detail/Maths.h>

// These bring the overloads for `float` into the global namespace.
#include <math.h>
#include <stdlib.h>

#include <new>
#endif
