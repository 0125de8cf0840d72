#include "tools/clang/DeviceCode.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace ompspirv {
namespace {

using llvm::StringRef;

bool rulesOutOurLink(StringRef argument) {
  return llvm::is_contained({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r", "-fno-openmp"},
                            argument) ||
         argument.starts_with("-fopenmp-targets=") || argument.starts_with("--offload");
}

bool bringsLibomp(StringRef argument) {
  return argument == "-fopenmp" || argument == "-fopenmp=libomp" || argument == "-lomp" ||
         llvm::sys::path::filename(argument).starts_with("libomp.");
}

/// Clang stores device code behind a header that starts with these bytes and names the target. A
/// search for it serves objects and archives alike, and needs none of LLVM's readers, which would
/// slow every start of this command.
bool holdsDeviceCode(StringRef path) {
  constexpr StringRef magic = "\x10\xFF\x10\xAD";
  constexpr size_t headerBytes = 256;
  if (!path.ends_with(".o") && !path.ends_with(".a"))
    return false;
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                                /*RequiresNullTerminator=*/false);
  const StringRef bytes = file ? (*file)->getBuffer() : "";
  for (size_t at = bytes.find(magic); at != StringRef::npos; at = bytes.find(magic, at + 1))
    if (const StringRef header = bytes.substr(at, headerBytes);
        header.contains("spirv64") && !header.contains("spirv64-amd"))
      return true;
  return false;
}

} // namespace

bool linksUnnamedDeviceCode(const Arguments &arguments) {
  return llvm::none_of(arguments, rulesOutOurLink) && llvm::any_of(arguments, bringsLibomp) &&
         llvm::any_of(arguments, holdsDeviceCode);
}

} // namespace ompspirv
