#include "frontend/hip/Hip.h"

#include "frontend/FrontEnds.h"

namespace ompspirv {
namespace {

constexpr auto passes = std::to_array<Pass<Program>>({
    {"describe-hip-kernels", describeHipKernels},
});

/// Clang gives what is `static` in a file a suffix that is unique in the program.
std::optional<std::string> describe(StringRef symbol) {
  if (!symbol.contains(".intern."))
    return std::nullopt;
  return readableName(symbol.split('.').first);
}

} // namespace

const FrontEnd hipFrontEnd{readHipInput, describe, passes};

} // namespace ompspirv
