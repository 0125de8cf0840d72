#include "backends/opencl/PoclThreads.h"

#include "common/Imports.h"

#include <cstdlib>
#include <sched.h>
#include <unistd.h>

namespace ompspirv::opencl {
namespace {

/// PoCL pins its first thread to the machine's first core, and so on, whatever the process may use.
bool hasThreadForEachCore() {
  cpu_set_t cores;
  return std::getenv("POCL_CPU_MAX_CU_COUNT") == nullptr &&
         std::getenv("POCL_MAX_PTHREAD_COUNT") == nullptr &&
         sched_getaffinity(0, sizeof cores, &cores) == 0 &&
         CPU_COUNT(&cores) == sysconf(_SC_NPROCESSORS_CONF);
}

/// A real variable would also reach the program's children, which may be bound to a few cores.
const char *readVariable(const char *name) {
  const char *value = std::getenv(name);
  return value == nullptr && std::string_view(name) == "POCL_AFFINITY" && hasThreadForEachCore()
             ? "1"
             : value;
}

} // namespace

void pinPoclThreads(const void *functionOfPocl) {
  redirectImportsOfOwner(functionOfPocl, {{"getenv", readVariable}},
                         "Short kernels may take longer");
}

} // namespace ompspirv::opencl
