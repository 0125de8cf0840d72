// Workers are processes because LLVM's SPIR-V back end keeps global state. Each inherits the
// program and hands back a partial image.
#include "Workers.h"

#include "support/Files.h"

#include <sys/wait.h>
#include <unistd.h>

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

/// Each result is an image, or else the text of an error.
std::vector<std::string> runWorkers(const Program &program, const LinkOptions &options,
                                    size_t workers) {
  const TemporaryFolder folder;
  std::vector<pid_t> children;
  for (size_t worker = 0; worker < workers; ++worker) {
    children.push_back(fork());
    if (children.back() != 0)
      continue;
    try {
      std::string result;
      try {
        result = runJobs(program, options, worker, workers);
      } catch (const Error &error) {
        result = error.what();
      }
      writeFile(folder.file(Twine(worker)), result);
    } catch (const std::exception &error) {
      errs() << "omp-spirv: error: " << error.what() << '\n';
      _exit(1);
    }
    _exit(0);
  }
  bool allFinished = true;
  for (const pid_t child : children) {
    int status = 1;
    allFinished &= child > 0 && waitpid(child, &status, 0) == child && status == 0;
  }
  if (!allFinished)
    throw Error("a process that was compiling kernels did not finish");
  std::vector<std::string> results;
  results.reserve(workers);
  for (size_t worker = 0; worker < workers; ++worker)
    results.push_back(readFile(folder.file(Twine(worker))));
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
  std::vector<Image> parts;
  for (const std::string &result : results) {
    if (!Image::hasMagic(result))
      throw Error(result);
    parts.emplace_back(result);
  }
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
