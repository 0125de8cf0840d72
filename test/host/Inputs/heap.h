#pragma once

#include <malloc.h>

/// What the process has allocated and not freed.
static inline long heapBytes(void) {
  const struct mallinfo2 heap = mallinfo2();
  return (long)(heap.uordblks + heap.hblkhd);
}
