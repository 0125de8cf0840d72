#include "common/Imports.h"

#include "common/Error.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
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

/// An entry of a library's global offset table that holds the address of another's symbol.
struct ImportSlot {
  std::string_view name;
  Address address;
};

std::vector<ImportSlot> findSlots(const dl_phdr_info &library) {
  const ElfW(Phdr) *dynamic = findSegment(library, PT_DYNAMIC);
  if (dynamic == nullptr)
    return {};
  // The loader has made the addresses in this segment absolute, unless it is read-only.
  const Address base = (dynamic->p_flags & PF_W) == 0 ? library.dlpi_addr : 0;
  std::map<int64_t, Address> tags;
  for (const auto *entry =
           reinterpret_cast<const ElfW(Dyn) *>(library.dlpi_addr + dynamic->p_vaddr);
       entry->d_tag != DT_NULL; ++entry)
    tags[entry->d_tag] = entry->d_un.d_val;
  const auto *symbols = reinterpret_cast<const ElfW(Sym) *>(base + tags[DT_SYMTAB]);
  const char *names = reinterpret_cast<const char *>(base + tags[DT_STRTAB]);

  std::vector<ImportSlot> slots;
  const auto search = [&](Address table, size_t bytes, size_t skipped) {
    const std::span relocations(reinterpret_cast<const ElfW(Rela) *>(base + table),
                                bytes / sizeof(ElfW(Rela)));
    for (const ElfW(Rela) &relocation : relocations.subspan(skipped))
      if (const ElfW(Sym) &symbol = symbols[ELF64_R_SYM(relocation.r_info)];
          symbol.st_shndx == SHN_UNDEF && symbol.st_name != 0)
        slots.push_back({names + symbol.st_name, library.dlpi_addr + relocation.r_offset});
  };
  search(tags[DT_JMPREL], tags[DT_PLTRELSZ], 0);
  // The first DT_RELACOUNT, which are nearly all, name no symbol.
  search(tags[DT_RELA], tags[DT_RELASZ], tags[DT_RELACOUNT]);
  return slots;
}

/// Sets `errno` if it fails.
bool overwrite(const dl_phdr_info &library, Address slot, void *value) {
  const auto pageSize = static_cast<Address>(getpagesize());
  const auto pageOf = [&](Address address) { return address - (address % pageSize); };
  bool isReadOnly = false;
  if (const ElfW(Phdr) *sealed = findSegment(library, PT_GNU_RELRO)) {
    const Address begin = library.dlpi_addr + sealed->p_vaddr;
    isReadOnly = pageOf(begin) <= slot && slot < pageOf(begin + sealed->p_memsz);
  }
  void *page = reinterpret_cast<void *>(pageOf(slot));
  if (mprotect(page, pageSize, PROT_READ | PROT_WRITE) != 0)
    return false;
  *reinterpret_cast<void **>(slot) = value;
  if (isReadOnly)
    mprotect(page, pageSize, PROT_READ);
  return true;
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

bool holds(const dl_phdr_info &library, const void *address) {
  const Address offset = reinterpret_cast<Address>(address) - library.dlpi_addr;
  return std::ranges::any_of(
      std::span(library.dlpi_phdr, library.dlpi_phnum), [&](const ElfW(Phdr) & segment) {
        return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
      });
}

bool importsAny(const dl_phdr_info &library, std::initializer_list<std::string_view> functions) {
  return std::ranges::any_of(findSlots(library), [&](const ImportSlot &slot) {
    return std::ranges::count(functions, slot.name) != 0;
  });
}

size_t redirectImports(const dl_phdr_info &library, std::initializer_list<Redirection> redirections,
                       std::string_view consequence) {
  size_t changed = 0;
  for (const ImportSlot &slot : findSlots(library)) {
    const auto *redirection = std::ranges::find(redirections, slot.name, &Redirection::name);
    if (redirection == redirections.end())
      continue;
    if (overwrite(library, slot.address, redirection->replacement))
      ++changed;
    else
      warnNotRedirected(library.dlpi_name,
                        concat("its entry for ", slot.name, " cannot be made writable (",
                               std::strerror(errno), ")"),
                        consequence);
  }
  return changed;
}

size_t redirectImportsOfOwner(const void *function, std::initializer_list<Redirection> redirections,
                              std::string_view consequence) {
  for (const dl_phdr_info &library : loadedLibraries())
    if (holds(library, function))
      return redirectImports(library, redirections, consequence);
  return 0;
}

void warnNotRedirected(std::string_view library, std::string_view cause,
                       std::string_view consequence) {
  (void)std::fputs(concat("omp-spirv: warning: cannot redirect the calls of ", library, ": ", cause,
                          ". ", consequence, '\n')
                       .c_str(),
                   stderr);
}

} // namespace ompspirv
