#include "host/process/LoadedFile.h"

#include <algorithm>
#include <array>

/// glibc has this from 2.35 on. Where we are built or run with an older one, its address is null.
extern "C" [[gnu::weak]] int findObject(void *address, void *result) __asm__("_dl_find_object");

namespace ompspirv {
namespace {

struct Search {
  Address address;
  std::optional<LoadedFile> found;
};

int searchFile(dl_phdr_info *info, size_t /*size*/, void *state) {
  Search &search = *static_cast<Search *>(state);
  LoadedFile file{.base = info->dlpi_addr, .segments = {info->dlpi_phdr, info->dlpi_phnum}};
  bool isHere = false;
  for (const ElfW(Phdr) &segment : file.segments)
    if (segment.p_type == PT_LOAD) {
      isHere |= file.isIn(segment, search.address);
      file.begin = std::min(file.begin, file.base + segment.p_vaddr);
      file.end = std::max(file.end, file.base + segment.p_vaddr + segment.p_memsz);
    }
  if (isHere)
    search.found = file;
  return isHere ? 1 : 0;
}

} // namespace

std::optional<LoadedFile> LoadedFile::holding(Address address) {
  // A quick test, which already answers for addresses on the heap and on stacks.
  std::array<uint64_t, 16> description;
  if (findObject != nullptr && findObject(pointerTo(address), description.data()) != 0)
    return std::nullopt;
  Search search{address};
  dl_iterate_phdr(searchFile, &search);
  return search.found;
}

} // namespace ompspirv
