#include "common/ManifestJson.h"
#include "omp-spirv/Image.h"
#include "tools/info/EmbeddedImages.h"
#include "tools/info/PluginCall.h"
#include "tools/info/Reports.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace ompspirv {
namespace {

const char *nameOf(Shape shape) { return shape == Shape::Cpu ? "cpu" : "gpu"; }

/// What the module asks of a driver, then what the kernel asks of the runtime.
Json needsOf(const Variant &variant, std::span<const char> spirv) {
  const char *declared = nullptr;
  checkPluginCall(__tgt_rtl_get_module_needs(spirv.data(), spirv.size(), &declared));
  Json needs = Json::array();
  std::istringstream words(declared);
  for (std::string word; words >> word;)
    needs.push_back(word);

  for (const auto &[field, name] :
       {std::pair{LaunchField::Heap, "heap"}, std::pair{LaunchField::Stacks, "stack"},
        std::pair{LaunchField::Messages, "messages"}})
    if (std::ranges::count(variant.launchFields, field) != 0)
      needs.push_back(name);
  return needs;
}

void write(const std::filesystem::path &path, std::span<const char> bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
    throw Error("cannot write ", path.string());
}

/// `fileStem` is the start of the path for the kernel's modules, if they are to be extracted.
Json describeKernel(const Image &image, const Kernel &kernel,
                    const std::optional<std::string> &fileStem) {
  Json variants = Json::array();
  for (const Variant &variant : kernel.variants) {
    const auto spirv = image.read(variant.spirv);
    Json native = Json::array();
    for (const NativeCode &code : variant.native)
      native.push_back(
          {{"architecture", code.architecture}, {"bytes", image.read(code.code).size()}});

    Json described{{"shape", nameOf(variant.shape)},
                   {"spirvBytes", spirv.size()},
                   {"maxThreads", variant.maxThreads},
                   {"teamMemoryBytes", variant.localBytes + variant.teamAreaBytes},
                   {"needs", needsOf(variant, spirv)},
                   {"native", native}};
    if (fileStem) {
      const std::string path =
          concat(*fileStem, '.', variants.size(), '.', nameOf(variant.shape), ".spv");
      write(path, spirv);
      described["file"] = path;
    }
    variants.push_back(std::move(described));
  }
  return {{"name", kernel.name},
          {"location", kernel.location},
          {"entryPoint", kernel.entryPoint},
          {"arguments", kernel.argumentWords()},
          {"argumentTypes", printArgumentTypes(kernel.arguments)},
          {"variants", variants}};
}

void printVariant(const Json &variant, std::ostream &out) {
  out << "    " << variant["shape"].get<std::string>() << " shape: " << variant["spirvBytes"]
      << " bytes of SPIR-V, up to " << variant["maxThreads"] << " threads, "
      << variant["teamMemoryBytes"] << " bytes of team memory\n      needs:";
  for (const Json &need : variant["needs"])
    out << ' ' << need.get<std::string>();
  out << '\n';
  for (const Json &native : variant["native"])
    out << "      built ahead of time for " << native["architecture"].get<std::string>() << '\n';
  if (variant.contains("file"))
    out << "      written to " << variant["file"].get<std::string>() << '\n';
}

} // namespace

Json describeProgram(const std::filesystem::path &program,
                     const std::optional<std::filesystem::path> &extractTo) {
  const std::vector<std::string> embedded = embeddedImages(program);
  if (extractTo)
    std::filesystem::create_directories(*extractTo);

  Json images = Json::array();
  size_t kernelNumber = 0;
  for (const std::string &bytes : embedded) {
    const Image image(bytes);
    const Manifest &manifest = image.manifest();
    std::ignore = image.read(manifest.globals.initial);
    Json kernels = Json::array();
    for (const Kernel &kernel : manifest.kernels) {
      // Files go by number: a kernel's name may be too long for one, or hold a slash.
      std::optional<std::string> fileStem;
      if (extractTo)
        fileStem = *extractTo / concat("kernel", kernelNumber++);
      kernels.push_back(describeKernel(image, kernel, fileStem));
    }
    images.push_back({{"producer", manifest.producer},
                      {"bytes", bytes.size()},
                      {"globalBytes", manifest.globals.size},
                      {"kernels", kernels}});
  }
  return {{"images", images}};
}

void printProgram(const Json &report, std::ostream &out) {
  for (const Json &image : report["images"]) {
    out << "Image of " << image["bytes"] << " bytes, linked by "
        << image["producer"].get<std::string>() << ", with " << image["globalBytes"]
        << " bytes of globals\n";
    for (const Json &kernel : image["kernels"]) {
      out << "  Kernel " << kernel["location"].get<std::string>() << " ("
          << kernel["name"].get<std::string>()
          << ")\n    entry point: " << kernel["entryPoint"].get<std::string>() << '('
          << kernel["argumentTypes"].get<std::string>() << ")\n";
      for (const Json &variant : kernel["variants"])
        printVariant(variant, out);
    }
  }
}

} // namespace ompspirv
