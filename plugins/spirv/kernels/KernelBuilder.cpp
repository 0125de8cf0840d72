#include "kernels/KernelBuilder.h"

#include "backends/Quirks.h"
#include "common/Error.h"
#include "common/Settings.h"
#include "common/Sha256.h"
#include "kernels/SpirvModule.h"
#include "os/HostState.h"

#include <algorithm>

namespace ompspirv {
namespace {

void checkSignature(const ModuleSummary &module, const Kernel &kernel, const Variant &variant) {
  const size_t arguments = kernel.argumentWords() > maxDirectArguments ? 1 : kernel.argumentWords();
  if (module.entryPoint != kernel.entryPoint ||
      module.parameterCount !=
          arguments + variant.launchFields.size() + (variant.usesLocalMemory ? 1 : 0))
    throw Error(
        "its module lacks the entry point that the image describes. Link the program again");
}

const Variant &chooseVariant(const Device &device, const Image &image, const Kernel &kernel) {
  const Shape shape = device.options.shape.value_or(device.info.isGpu ? Shape::Gpu : Shape::Cpu);
  const bool hasShape =
      std::ranges::find(kernel.variants, shape, &Variant::shape) != kernel.variants.end();
  if (kernel.variants.empty() || (!hasShape && device.options.shape))
    throw Error("the image does not hold it in the ", shape == Shape::Gpu ? "GPU" : "CPU",
                " shape. Link the program again, or unset ", settings::shape.name);
  std::string unmet;
  for (const Variant &variant : kernel.variants) {
    if ((hasShape && variant.shape != shape) ||
        (variant.needsWarps && !device.info.spirv.features.contains(warpsFeature)))
      continue;
    const ModuleSummary module = summarizeModule(image.read(variant.spirv));
    checkSignature(module, kernel, variant);
    unmet = unmetNeeds(module, device.info.spirv);
    if (unmet.empty())
      return variant;
  }
  const std::string forDoubles = Quirks::ofDevice(device.info).remedy(Quirk::HidesDoubles);
  throw Error("it needs ", unmet, ", which the device lacks. ",
              unmet.find("Float64") != std::string::npos && !forDoubles.empty()
                  ? forDoubles
                  : "Change the kernel",
              ", or choose another device with ", settings::device.name);
}

std::string cacheKey(const DeviceInfo &info, const Variant &variant,
                     std::span<const FixedParameter> fixed = {}) {
  std::string text = concat(OMP_SPIRV_VERSION, '\n', info.backend, '\n', info.platform, '\n',
                            info.name, '\n', info.compilerIdentity, '\n', variant.spirv.sha256);
  for (const NativeCode &native : variant.native)
    text += concat('\n', native.architecture, ' ', native.code.sha256);
  for (const FixedParameter &parameter : fixed)
    text += concat('\n', parameter.index, '=', parameter.value);
  return sha256(text);
}

/// Tries the ways to a variant's program, the quickest first.
class ProgramFinder {
public:
  ProgramFinder(Device &device, const Image &image, const Kernel &kernel, const Variant &variant)
      : device(device), image(image), entryPoint(kernel.entryPoint.c_str()), variant(variant) {}

  std::unique_ptr<DriverProgram> findAtHand() {
    auto program = fromNativeCode(Fit::Ready);
    return program ? std::move(program) : fromCache(cacheKey(device.info, variant));
  }

  std::unique_ptr<DriverProgram> find() {
    if (auto program = findAtHand())
      return program;

    const std::string key = cacheKey(device.info, variant);
    const KernelCache::Lock lock(device.cache, key);
    if (auto program = fromCache(key))
      return program;
    const DriverSection section;
    return build(key);
  }

  void putInCache() {
    if (std::ranges::any_of(variant.native, [&](const NativeCode &native) {
          return device.context->fitOf(native.architecture) == Fit::Ready;
        }))
      return;
    const std::string key = cacheKey(device.info, variant);
    const KernelCache::Lock lock(device.cache, key);
    if (!device.cache.find(key))
      build(key);
  }

  std::unique_ptr<DriverProgram> findVersion(std::span<const FixedParameter> fixed) const {
    return fromCache(cacheKey(device.info, variant, fixed));
  }

  void putVersionInCache(std::span<const FixedParameter> fixed) const {
    const std::string key = cacheKey(device.info, variant, fixed);
    const KernelCache::Lock lock(device.cache, key);
    if (device.cache.find(key))
      return;
    const auto native = std::ranges::find_if(variant.native, [&](const NativeCode &native) {
      return device.context->fitOf(native.architecture) == Fit::NeedsBuild;
    });
    const bool isSpirv = native == variant.native.end();
    const KernelCode code{image.read(isSpirv ? variant.spirv : native->code), entryPoint};
    device.cache.store(key, device.context->specialise(code, isSpirv, fixed));
  }

private:
  std::unique_ptr<DriverProgram> build(const std::string &key) {
    auto program = fromNativeCode(Fit::NeedsBuild);
    if (!program)
      program = fromSpirv();
    if (device.cache.enabled())
      device.cache.store(key, program->binary());
    return program;
  }

  [[nodiscard]] std::unique_ptr<DriverProgram> load(std::span<const char> binary) const {
    if (!device.info.loadMayCompile) {
      const DefaultFloatingPoint floatingPoint;
      return device.context->load({binary, entryPoint});
    }
    const DriverSection section;
    return device.context->load({binary, entryPoint});
  }

  std::unique_ptr<DriverProgram> fromNativeCode(Fit fit) {
    for (const NativeCode &native : variant.native) {
      if (device.context->fitOf(native.architecture) != fit)
        continue;
      const std::span<const char> code = image.read(native.code);
      try {
        return fit == Fit::Ready ? load(code) : device.context->buildNative({code, entryPoint});
      } catch (const Error &error) {
        refusals +=
            concat("\nIts code for ", native.architecture, " was refused first: ", error.what());
      }
    }
    return nullptr;
  }

  [[nodiscard]] std::unique_ptr<DriverProgram> fromCache(const std::string &key) const {
    const std::optional<std::string> binary = device.cache.find(key);
    try {
      return binary ? load(*binary) : nullptr;
    } catch (const Error &) {
      // A fault that is not the entry's will show again in the build.
      return nullptr;
    }
  }

  [[nodiscard]] std::unique_ptr<DriverProgram> fromSpirv() const {
    const std::span<const char> spirv = image.read(variant.spirv);
    validateModule(spirv);
    try {
      return device.context->build({spirv, entryPoint});
    } catch (const Error &error) {
      throw Error(error.what(), refusals);
    }
  }

  Device &device;
  const Image &image;
  const char *entryPoint;
  const Variant &variant;
  std::string refusals;
};

} // namespace

BuiltKernel buildKernel(Device &device, const Image &image, const Kernel &kernel) {
  const Variant &variant = chooseVariant(device, image, kernel);
  return {&variant, ProgramFinder(device, image, kernel, variant).find()};
}

BuiltKernel loadKernelAtHand(Device &device, const Image &image, const Kernel &kernel) {
  const Variant &variant = chooseVariant(device, image, kernel);
  return {&variant, ProgramFinder(device, image, kernel, variant).findAtHand()};
}

void putInCache(Device &device, const Image &image, const Kernel &kernel,
                std::span<const FixedParameter> fixed) {
  ProgramFinder finder(device, image, kernel, chooseVariant(device, image, kernel));
  if (fixed.empty())
    finder.putInCache();
  else
    finder.putVersionInCache(fixed);
}

std::unique_ptr<DriverProgram> loadVersion(Device &device, const Image &image, const Kernel &kernel,
                                           const Variant &variant,
                                           std::span<const FixedParameter> fixed) {
  return ProgramFinder(device, image, kernel, variant).findVersion(fixed);
}

} // namespace ompspirv
