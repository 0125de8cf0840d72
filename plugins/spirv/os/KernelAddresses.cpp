#include "os/KernelAddresses.h"

#include "common/Imports.h"

#include <sys/mman.h>

#include <span>

namespace ompspirv {
namespace {

thread_local CodeCollector *collector = nullptr;

int watchedMprotect(void *start, size_t size, int protection) {
  const auto begin = reinterpret_cast<uintptr_t>(start);
  if (collector != nullptr && (protection & PROT_EXEC) != 0)
    collector->ranges.push_back({begin, begin + size});
  return mprotect(start, size, protection);
}

} // namespace

AddressRange codeOfLibraryAt(const void *address) {
  for (const dl_phdr_info &library : loadedLibraries())
    if (holds(library, address))
      for (const ElfW(Phdr) &segment : std::span(library.dlpi_phdr, library.dlpi_phnum))
        if (const uintptr_t begin = library.dlpi_addr + segment.p_vaddr;
            segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
          return {begin, begin + segment.p_memsz};
  return {};
}

CodeCollector::CodeCollector() { collector = this; }

CodeCollector::~CodeCollector() { collector = nullptr; }

void CodeCollector::noteLibraryAt(const void *symbol) {
  if (collector != nullptr)
    collector->ranges.push_back(codeOfLibraryAt(symbol));
}

void CodeCollector::watchDriver(const void *function) {
  redirectImportsOfOwner(function, {{"mprotect", watchedMprotect}},
                         "A kernel that crashes will not be named");
}

} // namespace ompspirv
