// The executable or library that an address belongs to, found without the loader's lock.
#pragma once

#include "host/api/Abi.h"

#include <link.h>
#include <optional>
#include <span>

namespace ompspirv {

struct LoadedFile {
  static std::optional<LoadedFile> holding(Address address);

  [[nodiscard]] bool isIn(const ElfW(Phdr) & segment, Address address) const {
    return address - (base + segment.p_vaddr) < segment.p_memsz;
  }

  Address base;
  Address begin = UINT64_MAX; ///< With `end`, the range of all that is loaded.
  Address end = 0;
  std::span<const ElfW(Phdr)> segments;
};

} // namespace ompspirv
