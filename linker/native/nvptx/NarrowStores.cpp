// PTX lets a store take the low bits of a wider register. If a floating-point instruction wrote
// that register, NVIDIA's assembler converts its value to an integer instead, as CUDA 13.0's does.
// So the bits go through a conversion between integers, which costs no instruction.
#include "native/nvptx/Nvptx.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace ompspirv {

std::string spellOutNarrowStores(StringRef ptx) {
  // LLVM calls registers of 32 bits %r, and those of 64 %rd.
  const Regex store(
      R"(^[[:space:]]*(st\.[a-z.]*[bsu](8|16|32)[[:space:]]+\[[^]]*\]), (%rd?)([0-9]+);$)");
  std::string result;
  for (const StringRef line : split(ptx, '\n')) {
    SmallVector<StringRef> parts;
    const bool isNarrow = line.contains("\tst.") && !line.contains("st.param") &&
                          store.match(line, &parts) && (parts[2] != "32" || parts[3] == "%rd");
    result += isNarrow
                  ? formatv("\t{{ .reg .b32 %low; cvt.u{0}.u{1} %low, {2}{3}; {4}, %low; }",
                            parts[2], parts[3] == "%rd" ? 64 : 32, parts[3], parts[4], parts[1])
                        .str()
                  : line.str();
    result += '\n';
  }
  result.pop_back();
  return result;
}

} // namespace ompspirv
