#include "common/Imports.h"

#include <gtest/gtest.h>

#include <sys/mman.h>
#include <unistd.h>

#include <array>

namespace ompspirv {
namespace {

void replacement() {}

/// A library that imports `wanted`, through a slot at the given address.
struct OneImport {
  explicit OneImport(void *slot) {
    const auto entry = [](int64_t tag, const void *address) {
      return ElfW(Dyn){tag, {reinterpret_cast<uintptr_t>(address)}};
    };
    relocation = {reinterpret_cast<uintptr_t>(slot), ELF64_R_INFO(0, 0)};
    dynamic = {entry(DT_SYMTAB, &symbol), entry(DT_STRTAB, "-wanted"),
               entry(DT_JMPREL, &relocation), ElfW(Dyn){DT_PLTRELSZ, {sizeof relocation}}};
    segment.p_vaddr = reinterpret_cast<uintptr_t>(dynamic.data());
  }

  ElfW(Sym) symbol {.st_name = 1 };
  ElfW(Rela) relocation {};
  std::array<ElfW(Dyn), 5> dynamic{};
  ElfW(Phdr) segment {.p_type = PT_DYNAMIC, .p_flags = PF_W };
  dl_phdr_info library{.dlpi_name = "libone.so", .dlpi_phdr = &segment, .dlpi_phnum = 1};
};

TEST(Imports, RedirectsOnlyTheNamedFunctionAndWarnsIfItCannot) {
  auto **slot = static_cast<void **>(
      mmap(nullptr, getpagesize(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const OneImport one(static_cast<void *>(slot));
  EXPECT_TRUE(importsAny(one.library, {"other", "wanted"}));
  EXPECT_EQ(redirectImports(one.library, {{"other", replacement}}, ""), 0U);
  EXPECT_EQ(redirectImports(one.library, {{"wanted", replacement}}, ""), 1U);
  EXPECT_EQ(*slot, reinterpret_cast<void *>(replacement));

  testing::internal::CaptureStderr();
  munmap(static_cast<void *>(slot), getpagesize());
  EXPECT_EQ(redirectImports(one.library, {{"wanted", replacement}}, "It may hang"), 0U);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "omp-spirv: warning: cannot redirect the calls of libone.so: its entry for wanted "
            "cannot be made writable (Cannot allocate memory). It may hang\n");
}

} // namespace
} // namespace ompspirv
