#include "tools/clang/Sanitizer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace ompspirv {
namespace {

using llvm::StringRef;

/// The last word on the matter counts.
bool asksForAddress(const Arguments &given, bool countsHostOnly) {
  bool asks = false;
  for (auto argument = given.begin(); argument != given.end(); ++argument) {
    if (forwardsNext(*argument) && argument + 1 != given.end()) {
      const bool counts = *argument == "-Xarch_host" && countsHostOnly;
      ++argument;
      if (!counts)
        continue;
    }
    StringRef list = *argument;
    const bool adds = list.consume_front("-fsanitize=");
    if (adds || list.consume_front("-fno-sanitize="))
      for (const StringRef name : llvm::split(list, ','))
        if (name == "address" || (name == "all" && !adds))
          asks = adds;
  }
  return asks;
}

/// The sanitizer's runtime has weak ones already, so ours must be strong, and would clash.
bool definesOwnDefaults(StringRef argument) {
  if (argument.starts_with("-") || !llvm::sys::fs::is_regular_file(argument))
    return false;
  const auto file = llvm::MemoryBuffer::getFile(argument, /*IsText=*/false,
                                                /*RequiresNullTerminator=*/false);
  return file && (*file)->getBuffer().contains("san_default_");
}

bool hasOwnDefaults(const Arguments &given) {
  for (auto argument = given.begin(); argument != given.end(); ++argument)
    // An earlier link's output has ours.
    if ((argument == given.begin() || argument[-1] != "-o") && definesOwnDefaults(*argument))
      return true;
  return false;
}

bool linksExecutable(const Arguments &given) {
  return llvm::none_of(given, [](StringRef argument) {
    return llvm::is_contained({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "-r", "-shared"},
                              argument);
  });
}

} // namespace

bool checksKernels(const Arguments &given) { return asksForAddress(given, false); }

Arguments sanitizerArguments(const Arguments &given, const std::filesystem::path &libraries) {
  Arguments added;
  // Reports take the names of variables from the IR.
  if (checksKernels(given))
    added.insert(added.end(),
                 {"-fno-discard-value-names", "-Xoffload-linker-spirv64", sanitizeOption});
  if (asksForAddress(given, true) && linksExecutable(given) && !hasOwnDefaults(given))
    added.insert(added.end(), {"-Xlinker", "--undefined=__omp_spirv_sanitizer_defaults", "-Xlinker",
                               libraries / "libomp-spirv-sanitizer-defaults.a"});
  if (!added.empty()) {
    added.insert(added.begin(), "--start-no-unused-arguments");
    added.emplace_back("--end-no-unused-arguments");
  }
  return added;
}

} // namespace ompspirv
