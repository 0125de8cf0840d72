// Workers are processes, because an LLVM context takes one thread at a time. Each inherits the
// program and hands back a partial image.
#include "Workers.h"

#include "support/ChildTask.h"

#include <deque>

namespace ompspirv {
namespace {

constexpr std::array shapes{Shape::Cpu, Shape::Gpu};

/// Job `j` is kernel `j / 2` in one shape. The image lists the worker's jobs as kernels.
std::string runJobs(const Program &program, const LinkOptions &options, size_t worker,
                    size_t workers) {
  ImageWriter image;
  Manifest manifest;
  for (size_t job = worker; job < program.kernels.size() * shapes.size(); job += workers) {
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

std::vector<std::string> runWorkers(const Program &program, const LinkOptions &options,
                                    size_t workers) {
  std::deque<ChildTask> tasks;
  for (size_t worker = 0; worker < workers; ++worker)
    tasks.emplace_back([&] { return runJobs(program, options, worker, workers); });
  std::vector<std::string> results;
  results.reserve(workers);
  for (ChildTask &task : tasks)
    results.push_back(task.result());
  return results;
}

} // namespace

std::string buildImage(const Program &program, const LinkOptions &options, size_t workers) {
  workers = std::min(workers, program.kernels.size() * shapes.size());
  const std::vector<std::string> results = workers == 1
                                               ? std::vector{runJobs(program, options, 0, 1)}
                                               : runWorkers(program, options, workers);

  ImageWriter image;
  Manifest manifest{.producer = "omp-spirv " OMP_SPIRV_VERSION, .globals = program.globals};
  manifest.globals.initial = image.add(program.initialGlobals);
  const std::vector<Image> parts(results.begin(), results.end());
  for (size_t job = 0; job < program.kernels.size() * shapes.size(); ++job) {
    if (job % shapes.size() == 0)
      manifest.kernels.push_back(program.kernels[job / shapes.size()].description);
    const Image &part = parts[job % workers];
    for (Variant variant : part.manifest().kernels[job / workers].variants) {
      variant.spirv = image.add(part.read(variant.spirv));
      for (NativeCode &native : variant.native)
        native.code = image.add(part.read(native.code));
      manifest.kernels.back().variants.push_back(std::move(variant));
    }
  }
  return image.finish(manifest);
}

} // namespace ompspirv
