#include "common/Imports.h"

#include <cstdint>
#include <map>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

namespace ompspirv {
namespace {

using Address = uintptr_t;

const ElfW(Phdr) * findSegment(const dl_phdr_info &library, uint32_t type) {
  for (const ElfW(Phdr) &segment : std::span(library.dlpi_phdr, library.dlpi_phnum))
    if (segment.p_type == type)
      return &segment;
  return nullptr;
}

/// The entries of the library's global offset table that hold the address of the function.
std::vector<Address> findSlots(const dl_phdr_info &library, std::string_view name) {
  const ElfW(Phdr) *dynamic = findSegment(library, PT_DYNAMIC);
  // The loader has made the addresses in this segment absolute, unless it is read-only.
  if (dynamic == nullptr || (dynamic->p_flags & PF_W) == 0)
    return {};
  std::map<int64_t, Address> tags;
  for (const auto *entry =
           reinterpret_cast<const ElfW(Dyn) *>(library.dlpi_addr + dynamic->p_vaddr);
       entry->d_tag != DT_NULL; ++entry)
    tags[entry->d_tag] = entry->d_un.d_val;
  const auto *symbols = reinterpret_cast<const ElfW(Sym) *>(tags[DT_SYMTAB]);
  const char *names = reinterpret_cast<const char *>(tags[DT_STRTAB]);

  std::vector<Address> slots;
  const auto search = [&](Address table, size_t bytes, size_t skipped) {
    const std::span relocations(reinterpret_cast<const ElfW(Rela) *>(table),
                                bytes / sizeof(ElfW(Rela)));
    for (const ElfW(Rela) &relocation : relocations.subspan(skipped))
      if (const ElfW(Sym) &symbol = symbols[ELF64_R_SYM(relocation.r_info)];
          symbol.st_shndx == SHN_UNDEF && name == names + symbol.st_name)
        slots.push_back(library.dlpi_addr + relocation.r_offset);
  };
  search(tags[DT_JMPREL], tags[DT_PLTRELSZ], 0);
  // The first DT_RELACOUNT, which are nearly all, name no symbol.
  search(tags[DT_RELA], tags[DT_RELASZ], tags[DT_RELACOUNT]);
  return slots;
}

void overwrite(const dl_phdr_info &library, Address slot, void *value) {
  const auto pageSize = static_cast<Address>(getpagesize());
  const auto pageOf = [&](Address address) { return address - (address % pageSize); };
  bool isReadOnly = false;
  if (const ElfW(Phdr) *sealed = findSegment(library, PT_GNU_RELRO)) {
    const Address begin = library.dlpi_addr + sealed->p_vaddr;
    isReadOnly = pageOf(begin) <= slot && slot < pageOf(begin + sealed->p_memsz);
  }
  void *page = reinterpret_cast<void *>(pageOf(slot));
  if (mprotect(page, pageSize, PROT_READ | PROT_WRITE) != 0)
    return;
  *reinterpret_cast<void **>(slot) = value;
  if (isReadOnly)
    mprotect(page, pageSize, PROT_READ);
}

} // namespace

std::vector<dl_phdr_info> loadedLibraries() {
  std::vector<dl_phdr_info> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t /*size*/, void *list) {
        static_cast<std::vector<dl_phdr_info> *>(list)->push_back(*library);
        return 0;
      },
      &libraries);
  return libraries;
}

void redirectImport(const dl_phdr_info &library, std::string_view name, void *replacement) {
  for (const Address slot : findSlots(library, name))
    overwrite(library, slot, replacement);
}

} // namespace ompspirv
