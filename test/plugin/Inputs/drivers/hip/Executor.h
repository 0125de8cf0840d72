// Nothing in the tests can run AMD's instructions. So the mock runs a kernel in the first of these
// ways that is open:
//  1. on an instruction emulator, if OMP_SPIRV_MOCK_EMULATOR names its library;
//  2. on an OpenCL CPU driver, if the code object carries its SPIR-V;
//  3. not at all.
#pragma once

#include "CodeObject.h"
#include "backends/Backend.h"

namespace ompspirv::mock {

class Executor {
public:
  explicit Executor(const CodeObject &code);

  /// Returns when the kernel has ended. The arguments are packed.
  void run(uint32_t groups, uint32_t groupSize, uint32_t sharedBytes, const std::string &arguments);

private:
  const CodeObject &code;
  std::unique_ptr<DriverProgram> program;
  bool takesSharedMemory = false;
};

} // namespace ompspirv::mock
