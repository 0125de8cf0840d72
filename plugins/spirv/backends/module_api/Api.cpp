#include "backends/module_api/Api.h"

#include "backends/DriverError.h"

#include <cstring>
#include <string>

namespace ompspirv::module_api {
namespace {

/// CUDA_ERROR_OUT_OF_MEMORY and hipErrorOutOfMemory differ only in how they join their words.
Cause causeOf(std::string name) {
  std::erase(name, '_');
  const auto mentions = [&](auto... words) {
    return ((strcasestr(name.c_str(), words) != nullptr) || ...);
  };
  if (mentions("OutOfMemory"))
    return Cause::OutOfMemory;
  if (mentions("OutOfResources"))
    return Cause::OutOfResources;
  if (mentions("IllegalAddress", "IllegalInstruction", "Misaligned", "AddressSpace", "InvalidPc",
               "StackError", "LaunchFail"))
    return Cause::KernelFault;
  if (mentions("Timeout", "ErrorEcc"))
    return Cause::DeviceLost;
  if (mentions("Ptx", "Jit", "InvalidImage", "NoBinary"))
    return Cause::Build;
  return Cause::Other;
}

} // namespace

void ModuleApi::fail(Result code, std::string_view call, std::string_view device,
                     std::string_view log) const {
  const char *name = nameOf(code);
  throwDriverError(call, device, code, {name, causeOf(name)}, log);
}

} // namespace ompspirv::module_api
