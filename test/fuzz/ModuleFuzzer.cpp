// The plugin reads a module's needs before the validator has seen it.
#include "common/Error.h"
#include "plugins/spirv/kernels/SpirvModule.h"

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  try {
    ompspirv::summarizeModule({data, size});
  } catch (const ompspirv::Error &) { // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
