#include "debug/DebugImage.h"

#include "Workers.h"
#include "debug/HostCode.h"

namespace ompspirv {
namespace {

/// Of an object file that waits for the others.
constexpr StringLiteral hostArchitecture = "host";

/// Gives the manifest, whose blobs are then the writer's.
Manifest copyBlobs(const Image &image, Manifest manifest, ImageWriter &writer) {
  const auto copy = [&](Blob &blob) {
    if (blob.size != 0)
      blob = writer.add(image.read(blob));
  };
  manifest.globals.initial = writer.add(image.read(manifest.globals.initial));
  for (Kernel &kernel : manifest.kernels)
    for (Variant &variant : kernel.variants) {
      copy(variant.spirv);
      for (NativeCode &native : variant.native)
        copy(native.code);
    }
  return manifest;
}

std::string buildDebugImage(Program &program, LinkOptions options, size_t workers) {
  // These are about the ordinary image.
  options.architectures.clear();
  options.dumpFolder.clear();
  options.printAfter.clear();
  options.reports = false;
  const SourceMarks marks = markSource(*program.module);
  program.sourceMarks = &marks;
  lowerProgram(program, options);
  const std::string bytes = buildImage(program, options, workers);
  program.sourceMarks = nullptr;

  const Image parts(bytes);
  Manifest manifest = parts.manifest();
  std::vector<std::span<const char>> objects;
  for (Kernel &kernel : manifest.kernels)
    for (Variant &variant : kernel.variants)
      for (const NativeCode &object : std::exchange(variant.native, {})) {
        objects.push_back(parts.read(object.code));
        variant.spirv = {};
      }
  if (objects.empty())
    return {};
  ImageWriter writer;
  manifest = copyBlobs(parts, std::move(manifest), writer);
  manifest.hostCode = writer.add(linkForHost(objects));
  return writer.finish(manifest);
}

} // namespace

DebugImage::DebugImage(Program &program, const LinkOptions &options, size_t workers) {
  // The host's half of the sanitizer knows only the ordinary image's globals.
  if (!program.isSanitized && any_of(*program.module, isDebuggable))
    task.emplace([&] { return buildDebugImage(program, options, workers); });
}

std::string DebugImage::addTo(std::string ordinary) {
  std::string own;
  try {
    own = task ? task->result() : "";
  } catch (const Error &error) {
    errs() << "omp-spirv: warning: a debugger will not stop in this program's kernels: "
           << error.what() << '\n';
  }
  if (own.empty())
    return ordinary;
  const Image image(ordinary);
  ImageWriter writer;
  Manifest manifest = copyBlobs(image, image.manifest(), writer);
  manifest.debugImage = writer.add(own);
  return writer.finish(manifest);
}

std::optional<std::vector<Variant>> compileForDebugger(const Program &program,
                                                       const KernelSource &source, Shape shape,
                                                       ImageWriter &image) {
  if (program.sourceMarks == nullptr)
    return std::nullopt;
  if (shape == Shape::Gpu)
    return std::vector<Variant>();
  Unit unit(program, source, shape);
  if (callsTo(*unit.module, primitive::sourceLine).empty())
    return std::nullopt;
  const Blob object = image.add(compileForHost(unit, *program.sourceMarks));
  unit.variant.spirv = image.add({});
  unit.variant.native = {{hostArchitecture.str(), object}};
  unit.variant.plan = "for a debugger";
  return std::vector{unit.variant};
}

} // namespace ompspirv
