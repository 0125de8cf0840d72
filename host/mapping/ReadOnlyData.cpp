#include "host/mapping/ReadOnlyData.h"

#include "host/process/LoadedFile.h"

#include <algorithm>

namespace ompspirv {
namespace {

/// Constants that hold addresses lie in the part that the loader seals after it has relocated them.
bool isSealed(const ElfW(Phdr) & segment) {
  return segment.p_type == PT_GNU_RELRO ||
         (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0);
}

} // namespace

bool isReadOnlyData(Address address) {
  const std::optional<LoadedFile> file = LoadedFile::holding(address);
  return file && std::ranges::any_of(file->segments, [&](const ElfW(Phdr) & segment) {
           return isSealed(segment) && file->isIn(segment, address);
         });
}

} // namespace ompspirv
