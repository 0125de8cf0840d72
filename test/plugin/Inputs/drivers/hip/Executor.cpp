#include "Executor.h"

#include "Controls.h"
#include "backends/Backends.h"
#include "kernels/SpirvModule.h"
#include "os/SharedLibrary.h"

#include <cstring>

namespace ompspirv::mock {
namespace {

using Emulate = void(const char *codeObject, size_t bytes, uint32_t groups, uint32_t groupSize,
                     uint32_t sharedBytes, const char *arguments);

Emulate *emulator() {
  static Emulate *const only = [] {
    Emulate *function = nullptr;
    if (const std::string path(control("OMP_SPIRV_MOCK_EMULATOR")); !path.empty())
      SharedLibrary(path).bind(function, "emulate");
    return function;
  }();
  return only;
}

struct Cpu {
  std::unique_ptr<Context> context =
      openClDriver(std::string(control("OMP_SPIRV_MOCK_OPENCL"))).load().devices.at(0).open();
  std::unique_ptr<DriverStream> stream = context->createStream(false);
};

Cpu &cpu() {
  static Cpu &only = *new Cpu;
  return only;
}

} // namespace

Executor::Executor(const CodeObject &code) : code(code) {
  if (emulator() != nullptr || !code.spirv)
    return;
  program = cpu().context->build({*code.spirv, code.kernel.c_str()});
  takesSharedMemory = summarizeModule(*code.spirv).parameterCount > code.ownArguments.size();
}

void Executor::run(uint32_t groups, uint32_t groupSize, uint32_t sharedBytes,
                   const std::string &arguments) {
  if (emulator() != nullptr)
    emulator()(code.bytes.data(), code.bytes.size(), groups, groupSize, sharedBytes,
               arguments.data());
  if (!program)
    return;
  std::vector<uint64_t> words;
  for (const Argument &argument : code.ownArguments)
    std::memcpy(&words.emplace_back(), &arguments[argument.offset], argument.size);
  Grid grid{groups, groupSize};
  if (takesSharedMemory)
    grid.localBytes = sharedBytes;
  cpu().stream->launch(*program, grid, words);
  cpu().stream->wait();
}

} // namespace ompspirv::mock
