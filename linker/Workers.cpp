// Workers are processes, because an LLVM context takes one thread at a time and the SPIR-V back end
// must leak. Each inherits the program, compiles one batch and hands back a partial image.
#include "Workers.h"

#include "Variants.h"
#include "support/ChildTask.h"

#include <deque>

namespace ompspirv {
namespace {

constexpr std::array shapes{Shape::Cpu, Shape::Gpu};
constexpr size_t usualBatch = 128;
/// Starting a batch takes time in proportion to the program, so a large one gets larger batches.
constexpr size_t mostBatchesInTurn = 8;

/// Job `j` is kernel `j / 2` in one shape. The image lists the batch's jobs as kernels.
std::string runBatch(const Program &program, const LinkOptions &options, size_t batch,
                     size_t batches) {
  ImageWriter image;
  Manifest manifest;
  for (size_t job = batch; job < program.kernels.size() * shapes.size(); job += batches) {
    const KernelSource &source = program.kernels[job / shapes.size()];
    // Alternating, so that each of two workers gets its share of the dearer shape.
    const Shape shape = shapes.at((job + job / shapes.size()) % shapes.size());
    try {
      manifest.kernels.push_back(source.description);
      manifest.kernels.back().variants = compileKernel(program, source, shape, options, image);
    } catch (const Error &error) {
      const bool isLocated = StringRef(error.what()).contains(source.description.location);
      throw Error(error.what(), isLocated ? "" : ", reached from " + source.description.location);
    }
  }
  return image.finish(manifest);
}

std::vector<std::string> runBatches(const Program &program, const LinkOptions &options,
                                    size_t batches, size_t workers) {
  if (batches == 1)
    return {runBatch(program, options, 0, 1)};
  std::deque<ChildTask> running;
  std::vector<std::string> results;
  for (size_t next = 0; results.size() < batches; running.pop_front()) {
    for (; next < batches && running.size() < workers; ++next)
      running.emplace_back([&] { return runBatch(program, options, next, batches); });
    results.push_back(running.front().result());
  }
  return results;
}

} // namespace

std::string buildImage(const Program &program, const LinkOptions &options, size_t workers) {
  const size_t jobs = program.kernels.size() * shapes.size();
  const size_t batches =
      std::min(jobs, workers * std::min(divideCeil(jobs, usualBatch * workers), mostBatchesInTurn));
  const std::vector<std::string> results = runBatches(program, options, batches, workers);

  ImageWriter image;
  Manifest manifest{.producer = "omp-spirv " OMP_SPIRV_VERSION, .globals = program.globals};
  manifest.globals.initial = image.add(program.initialGlobals);
  const std::vector<Image> parts(results.begin(), results.end());
  for (size_t job = 0; job < jobs; ++job) {
    if (job % shapes.size() == 0)
      manifest.kernels.push_back(program.kernels[job / shapes.size()].description);
    const Image &part = parts[job % batches];
    for (Variant variant : part.manifest().kernels[job / batches].variants) {
      variant.spirv = image.add(part.read(variant.spirv));
      for (NativeCode &native : variant.native)
        native.code = image.add(part.read(native.code));
      manifest.kernels.back().variants.push_back(std::move(variant));
    }
  }
  return image.finish(manifest);
}

} // namespace ompspirv
