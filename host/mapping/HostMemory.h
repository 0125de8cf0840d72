// Loads from addresses that a program's pointers hold.
#pragma once

#include "host/api/Abi.h"

#include <cstring>
#include <sys/uio.h>
#include <unistd.h>

namespace ompspirv {

inline Address loadPointer(Address cell) {
  Address value = 0;
  std::memcpy(&value, pointerTo(cell), sizeof value);
  return value;
}

/// Fails where a plain load would crash.
inline bool readHost(Address from, void *to, size_t size) {
  const iovec destination{to, size};
  const iovec source{pointerTo(from), size};
  return process_vm_readv(getpid(), &destination, 1, &source, 1, 0) == static_cast<ssize_t>(size);
}

/// Tries the range's first and last page.
inline bool isHostMemory(Address begin, uint64_t size = 1) {
  constexpr Address smallestPage = 4096;
  const Address last = begin + size - 1;
  char byte = 0;
  return begin >= smallestPage && readHost(begin, &byte, 1) &&
         (last / smallestPage == begin / smallestPage || readHost(last, &byte, 1));
}

} // namespace ompspirv
