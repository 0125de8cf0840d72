// Emits a kernel once for each choice among the optional features that would serve it.
#include "Variants.h"

#include "native/Targets.h"
#include "spirv/Legalise.h"
#include "support/Files.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace ompspirv {
namespace {

struct OptionalFeature {
  Feature feature;
  bool (*serves)(Unit &);
  /// For the names of dumped modules.
  StringLiteral suffixWith;
  StringLiteral suffixWithout;
};

constexpr auto optionalFeatures = std::to_array<OptionalFeature>({
    {Feature::Clock, countsCycles, ".clock", ""},
    {Feature::SubGroups, usesSubGroups, ".lanes", ""},
    {Feature::FloatAtomics, addsFloatsAtomically, "", ".fallback"},
});

void dump(const Unit &unit, Features wanted, const std::string &spirv, StringRef folder) {
  std::string path =
      concat(folder.str(), '/', StringRef(unit.source.description.name).take_front(200).str(),
             unit.isGpu() ? ".gpu" : ".cpu");
  for (const OptionalFeature &each : optionalFeatures)
    if (wanted.has(each.feature))
      path += unit.features.has(each.feature) ? each.suffixWith : each.suffixWithout;
  writeFile(path + ".spv", spirv);
}

Variant emitVariant(Unit &unit, Features wanted, const LinkOptions &options, ImageWriter &image) {
  legaliseKernel(unit, options);
  const std::string spirv = emitSpirv(*unit.module, unit.features);
  if (!options.dumpFolder.empty())
    dump(unit, wanted, spirv, options.dumpFolder);
  validateSpirv(spirv);

  const Kernel &kernel = unit.source.description;
  Variant variant = unit.variant;
  variant.spirv = image.add(spirv);
  for (const std::string &architecture : options.architectures) {
    const NativeTarget &target = findNativeTarget(architecture);
    if (!unit.isGpu() || unit.features.bits != (wanted.bits & target.features.bits))
      continue;
    const SmallVector<NativeBinary> binaries =
        target.compile(spirv, kernel.entryPoint, architecture);
    for (const NativeBinary &binary : binaries)
      variant.native.push_back({binary.architecture, image.add(binary.code)});
    if (binaries.empty())
      errs() << concat("omp-spirv: warning: ", kernel.location, " uses double, which ",
                       architecture, " lacks\n");
  }
  return variant;
}

} // namespace

std::vector<Variant> compileKernel(const Program &program, const KernelSource &source, Shape shape,
                                   const LinkOptions &options, ImageWriter &image) {
  Unit unit(program, source, shape);
  lowerKernel(unit, options);
  if (options.reports)
    errs() << "omp-spirv: " + describePlan(unit);

  Features wanted;
  for (const OptionalFeature &each : optionalFeatures)
    if (unit.isGpu() && each.serves(unit))
      wanted.add(each.feature);
  std::vector<Variant> variants;
  // This counts down through the subsets of what is wanted.
  for (unit.features = wanted; unit.features.bits != 0;
       unit.features.bits = (unit.features.bits - 1) & wanted.bits) {
    // Emitting uses the module up.
    std::unique_ptr<Module> spare = CloneModule(*unit.module);
    variants.push_back(emitVariant(unit, wanted, options, image));
    unit.adopt(std::move(spare));
  }
  variants.push_back(emitVariant(unit, wanted, options, image));
  return variants;
}

} // namespace ompspirv
