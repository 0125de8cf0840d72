// Intel's `ocloc` takes SPIR-V as it is.
#include "native/Targets.h"
#include "support/Files.h"

namespace ompspirv {
namespace {

SmallVector<NativeBinary> compile(StringRef spirv, StringRef entryPoint, StringRef device) {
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
      return {};
    throw;
  }
  std::string binary = readFile(folder.file("out.bin"));
  // Intel's compiler has been known to succeed without the kernel. One copy is the SPIR-V's own.
  if (StringRef(binary).count(entryPoint) <= spirv.count(entryPoint))
    throw Error("ocloc left the kernel out of its binary for ", device.str());
  return {{device.str(), std::move(binary)}};
}

/// Only `ocloc` knows all its names, of which none starts like AMD's.
bool mayBeIntels(StringRef name) { return !name.starts_with("gfx"); }

} // namespace

// No Intel compiler is sure to add floats atomically.
const NativeTarget intelTarget{
    mayBeIntels, [](StringRef) { return Features{Feature::Clock, Feature::SubGroups}; }, compile};

} // namespace ompspirv
