#include "host/DriverExit.h"

#include "host/Abi.h"

#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <link.h>
#include <map>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace ompspirv {
namespace {

struct Handler {
  void (*run)(void *);
  void *argument;
  Handler *earlier;
};

std::atomic<Handler *> latestHandler;
pid_t owner;

/// Takes the place of `__cxa_atexit`.
int keepHandler(void (*run)(void *), void *argument, void * /*library*/) {
  auto *handler = new Handler{run, argument, latestHandler};
  while (!latestHandler.compare_exchange_weak(handler->earlier, handler)) {
  }
  return 0;
}

void runHandlers() {
  // A child of fork has none of the threads that they may wait for.
  if (getpid() != owner)
    return;
  while (Handler *handler = latestHandler.exchange(nullptr))
    while (handler != nullptr) {
      handler->run(handler->argument);
      delete std::exchange(handler, handler->earlier);
    }
}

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

const ElfW(Phdr) * findSegment(const dl_phdr_info &library, uint32_t type) {
  for (const ElfW(Phdr) &segment : std::span(library.dlpi_phdr, library.dlpi_phnum))
    if (segment.p_type == type)
      return &segment;
  return nullptr;
}

/// The entries of the library's global offset table that hold the address of `__cxa_atexit`.
std::vector<Address> findSlots(const dl_phdr_info &library) {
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
  const char *names = pointerTo(tags[DT_STRTAB]);

  std::vector<Address> slots;
  const auto search = [&](Address table, size_t bytes, size_t skipped) {
    const std::span relocations(reinterpret_cast<const ElfW(Rela) *>(table),
                                bytes / sizeof(ElfW(Rela)));
    for (const ElfW(Rela) &relocation : relocations.subspan(skipped))
      if (const ElfW(Sym) &symbol = symbols[ELF64_R_SYM(relocation.r_info)];
          symbol.st_shndx == SHN_UNDEF &&
          std::string_view(names + symbol.st_name) == "__cxa_atexit")
        slots.push_back(library.dlpi_addr + relocation.r_offset);
  };
  search(tags[DT_JMPREL], tags[DT_PLTRELSZ], 0);
  // The first DT_RELACOUNT, which are nearly all, name no symbol.
  search(tags[DT_RELA], tags[DT_RELASZ], tags[DT_RELACOUNT]);
  return slots;
}

void redirect(const dl_phdr_info &library, Address slot) {
  const auto pageSize = static_cast<Address>(getpagesize());
  const auto pageOf = [&](Address address) { return address - (address % pageSize); };
  bool isReadOnly = false;
  if (const ElfW(Phdr) *sealed = findSegment(library, PT_GNU_RELRO)) {
    const Address begin = library.dlpi_addr + sealed->p_vaddr;
    isReadOnly = pageOf(begin) <= slot && slot < pageOf(begin + sealed->p_memsz);
  }
  if (mprotect(pointerTo(pageOf(slot)), pageSize, PROT_READ | PROT_WRITE) != 0)
    return;
  *reinterpret_cast<decltype(&keepHandler) *>(slot) = keepHandler;
  if (isReadOnly)
    mprotect(pointerTo(pageOf(slot)), pageSize, PROT_READ);
}

} // namespace

size_t countLoadedLibraries() { return loadedLibraries().size(); }

void backdateExitHandlers(size_t count) {
  owner = getpid();
  (void)std::atexit(runHandlers);
  const std::vector<dl_phdr_info> libraries = loadedLibraries();
  for (size_t index = count; index < libraries.size(); ++index)
    // The handle is kept, since dlclose would no longer run the library's handlers.
    if (dlopen(libraries[index].dlpi_name, RTLD_LAZY | RTLD_NOLOAD) != nullptr)
      for (const Address slot : findSlots(libraries[index]))
        redirect(libraries[index], slot);
}

} // namespace ompspirv
