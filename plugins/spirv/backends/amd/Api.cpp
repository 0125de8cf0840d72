#include "backends/amd/Api.h"

#include "common/Error.h"
#include "os/SharedLibrary.h"

#include <dlfcn.h>

#include <cstdlib>
#include <string>

namespace ompspirv::amd {
namespace {

/// Only by the names that ROCm's releases have. The name without a number may lead to omp-spirv's
/// own HIP runtime, which is on top of this plugin and not below it.
SharedLibrary openRocm() {
  constexpr std::array names{"libamdhip64.so.7", "libamdhip64.so.6"};
  // Two releases in one process would not know each other's memory.
  for (const char *name : names)
    if (dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr)
      return SharedLibrary(name);

  const char *root = std::getenv("ROCM_PATH");
  std::string problem;
  for (const std::string &folder : {std::string(), concat(root ? root : "/opt/rocm", "/lib/")})
    for (const char *name : names) {
      try {
        return SharedLibrary(folder + name, flagsForDriverWithLlvm());
      } catch (const Error &error) {
        // That a file is absent says less than why one that is there did not load.
        if (problem.empty() ||
            !std::string_view(error.what()).starts_with(folder + name + ": cannot open"))
          problem = error.what();
      }
    }
  throw Error(problem);
}

} // namespace

HipApi HipApi::load() {
  HipApi api;
  try {
    // Looking in this library alone never finds another's functions of the same names.
    const SharedLibrary library = openRocm();
#define BIND(member, cuda, suffix, hip, ...)                                                       \
  api.member.name = #hip;                                                                          \
  library.bind(api.member.address, #hip);
    OMP_SPIRV_MODULE_FUNCTIONS(BIND)
#undef BIND
#define BIND(name, ...) library.bind(api.name.address, #name);
    OMP_SPIRV_HIP_FUNCTIONS(BIND)
#undef BIND
  } catch (const Error &error) {
    throw Error(error.what(), ". For an AMD card, install ROCm 6 or 7, and set ROCM_PATH if it is "
                              "not in /opt/rocm");
  }
  api.nameOf = api.hipGetErrorName.address;
  return api;
}

} // namespace ompspirv::amd
