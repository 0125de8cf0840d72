#include "native/Native.h"
#include "omp-spirv/Launch.h"
#include "support/Files.h"

namespace ompspirv {

std::optional<std::string> compileForIntelGpu(StringRef spirv, StringRef device) {
  const TemporaryFolder folder;
  writeFile(folder.file("in.spv"), spirv);
  try {
    // The binary cannot know whether the program will map an array of over 4 GB.
    folder.run({"ocloc", "compile", "-spirv_input", "-file", folder.file("in.spv"), "-device",
                device, "-options",
                "-cl-fp32-correctly-rounded-divide-sqrt -ze-opt-greater-than-4GB-buffer-required",
                "-out_dir", folder.file(""), "-output", "out.bin", "-output_no_suffix"});
  } catch (const Error &error) {
    if (StringRef(error.what()).contains_insensitive("double type is not supported"))
      return std::nullopt;
    throw;
  }
  std::string binary = readFile(folder.file("out.bin"));
  // Intel's compiler has been known to succeed without the kernel. One copy is the SPIR-V's own.
  if (StringRef(binary).count(formatOneEntryPoint) <= spirv.count(formatOneEntryPoint))
    throw Error("ocloc left the kernel out of its binary for ", device.str());
  return binary;
}

} // namespace ompspirv
