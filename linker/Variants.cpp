// Emits a kernel once for each choice among the optional features that would serve it.
#include "Variants.h"

#include "debug/DebugImage.h"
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
    {Feature::Halves, usesHalves, "", ".widened"},
});

/// Every native target has it, and it is the only one that serves the CPU shape too.
constexpr Features halves{Feature::Halves};

void dump(const Unit &unit, Features wanted, const std::string &spirv, StringRef folder) {
  std::string path =
      concat(folder.str(), '/', StringRef(unit.source.description.name).take_front(200).str(),
             unit.isGpu() ? ".gpu" : ".cpu");
  for (const OptionalFeature &each : optionalFeatures)
    if (wanted.has(each.feature))
      path += unit.features.has(each.feature) ? each.suffixWith : each.suffixWithout;
  if (unit.isBasic)
    path += ".basic";
  writeFile(path + (unit.hasWarps() ? ".warps.spv" : ".spv"), spirv);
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
    if (!unit.isGpu() || unit.isBasic ||
        unit.features.bits != (wanted.bits & (target.features(architecture).bits | halves.bits)))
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

Features findWanted(Unit &unit) {
  Features wanted;
  for (const OptionalFeature &each : optionalFeatures)
    if ((unit.isGpu() || halves.has(each.feature)) && each.serves(unit))
      wanted.add(each.feature);
  if (unit.hasWarps() || unit.wouldGainFromWarps)
    wanted.add(Feature::Warps);
  return wanted;
}

void lowerAndReport(Unit &unit, const LinkOptions &options) {
  lowerKernel(unit, options);
  summarisePlan(unit);
  if (options.reports)
    errs() << "omp-spirv: " + describePlan(unit);
}

Variant compileForWarps(const Program &program, const KernelSource &source,
                        const LinkOptions &options, ImageWriter &image) {
  Unit unit(program, source, Shape::Gpu, Warps::OfDevice);
  lowerAndReport(unit, options);
  const Features wanted = findWanted(unit);
  unit.features.bits =
      wanted.bits &
      Features{Feature::Warps, Feature::SubGroups, Feature::FloatAtomics, Feature::Halves}.bits;
  return emitVariant(unit, wanted, options, image);
}

std::unique_ptr<Unit> lowerUnit(const Program &program, const KernelSource &source, Shape shape,
                                Warps warps, const LinkOptions &options) try {
  auto unit = std::make_unique<Unit>(program, source, shape, warps);
  lowerAndReport(*unit, options);
  return unit;
} catch (const WarpsNeedMemory &) {
  return lowerUnit(program, source, shape, Warps::InMemory, options);
}

} // namespace

std::vector<Variant> compileKernel(const Program &program, const KernelSource &source, Shape shape,
                                   const LinkOptions &options, ImageWriter &image) {
  if (auto variants = compileForDebugger(program, source, shape, image))
    return *variants;
  const std::unique_ptr<Unit> lowered = lowerUnit(
      program, source, shape, shape == Shape::Cpu ? Warps::OfGangs : Warps::InMemory, options);
  Unit &unit = *lowered;
  const Features wanted = findWanted(unit);
  std::vector<Variant> variants;
  if (wanted.has(Feature::Warps))
    variants.push_back(compileForWarps(program, source, options, image));
  const unsigned choices = wanted.bits & ~Features{Feature::Warps}.bits;
  const auto addVariant = [&] {
    // Emitting uses the module up.
    std::unique_ptr<Module> spare = CloneModule(*unit.module);
    variants.push_back(emitVariant(unit, wanted, options, image));
    unit.adopt(std::move(spare));
  };
  // This counts down through the subsets of what is wanted.
  for (unit.features.bits = choices; unit.features.bits != 0;
       unit.features.bits = (unit.features.bits - 1) & choices)
    addVariant();
  addVariant();
  unit.isBasic = unit.needsBasicVariant;
  if (unit.isBasic)
    variants.push_back(emitVariant(unit, wanted, options, image));
  return variants;
}

} // namespace ompspirv
