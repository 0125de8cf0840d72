#include "host/mapping/ReadOnlyData.h"

#include <dlfcn.h>
#include <link.h>
#include <span>

namespace ompspirv {
namespace {

/// Constants that hold addresses lie in the part that the loader seals after it has relocated them.
bool isSealed(const ElfW(Phdr) & segment) {
  return segment.p_type == PT_GNU_RELRO ||
         (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0);
}

struct Search {
  Address address;
  bool isReadOnly = false;
};

int searchLibrary(dl_phdr_info *library, size_t /*size*/, void *state) {
  Search &search = *static_cast<Search *>(state);
  bool isHere = false;
  for (const ElfW(Phdr) &segment : std::span(library->dlpi_phdr, library->dlpi_phnum))
    if (search.address - (library->dlpi_addr + segment.p_vaddr) < segment.p_memsz) {
      isHere |= segment.p_type == PT_LOAD;
      search.isReadOnly |= isSealed(segment);
    }
  return isHere ? 1 : 0;
}

} // namespace

bool isReadOnlyData(Address address) {
  // A quick test without a lock, which already answers for addresses on the heap and on stacks.
  dl_find_object library;
  if (_dl_find_object(pointerTo(address), &library) != 0)
    return false;
  Search search{address};
  dl_iterate_phdr(searchLibrary, &search);
  return search.isReadOnly;
}

} // namespace ompspirv
