#pragma once

#include <malloc.h>

/// What the process has allocated and not freed.
static inline long heapBytes(void) {
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
#else
  const struct mallinfo heap = mallinfo();
#endif
  return (long)heap.uordblks + (long)heap.hblkhd;
}
