// Stands in for each back end whose headers the build did not find, and says so.
#include "backends/Backends.h"
#include "common/Error.h"

namespace ompspirv {
namespace {

[[maybe_unused]] std::vector<Driver> leftOut(const char *api) {
  return {{.label = api, .load = [api]() -> Findings {
             throw Error("this omp-spirv was built without it. Install the headers of ", api,
                         ", and build again");
           }}};
}

} // namespace

#ifdef OMP_SPIRV_WITHOUT_LEVEL_ZERO
std::vector<Driver> levelZeroDrivers(const Options & /*options*/) { return leftOut("Level Zero"); }
#endif

#ifdef OMP_SPIRV_WITHOUT_OPENCL
std::vector<Driver> openClDrivers(const Options & /*options*/) { return leftOut("OpenCL"); }
#endif

} // namespace ompspirv
