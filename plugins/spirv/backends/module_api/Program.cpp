#include "backends/module_api/Program.h"

#include <algorithm>

namespace ompspirv::module_api {

ModuleProgram::ModuleProgram(ModuleContext &context, KernelCode binary)
    : code(binary.bytes.begin(), binary.bytes.end()), module(nullptr, {&context}) {
  const CurrentCard current(context);
  ModuleHandle loaded = nullptr;
  context.call(context.api.loadModule, &loaded, code.data());
  module.reset(loaded);
  context.call(context.api.getFunction, &function, loaded, binary.entryPoint);
  readLimits(context);
}

void ModuleProgram::readLimits(const ModuleContext &context) {
  const ModuleApi &api = context.api;
  const auto attribute = [&](FunctionAttribute which) {
    int value = 0;
    context.call(api.functionAttribute, &value, which, function);
    return value;
  };
  const int mostThreads = attribute(FunctionAttribute::MaxThreads);
  const int staticBytes = attribute(FunctionAttribute::StaticSharedBytes);
  maxThreads = mostThreads;
  staticLocalBytes = staticBytes;
  ofThread = {attribute(FunctionAttribute::Registers), attribute(FunctionAttribute::LocalBytes)};
  context.allowAllSharedMemory(function, staticBytes);

  const int typicalThreads = std::min(mostThreads, 128);
  int groups = 0;
  context.call(api.residentGroups, &groups, function, typicalThreads, 0);
  residentThreads = groups * typicalThreads;
}

LaunchParameters ModuleProgram::describeLaunch(const Grid &grid,
                                               std::span<const uint64_t> arguments,
                                               std::vector<void *> &addresses) const {
  addresses.clear();
  for (const uint64_t &argument : arguments)
    addresses.push_back(const_cast<uint64_t *>(&argument));
  return {.function = function,
          .groups = {grid.groups, 1, 1},
          .groupSize = {grid.groupSize, 1, 1},
          .sharedBytes = static_cast<unsigned>(grid.localBytes.value_or(0)),
          .arguments = addresses.data(),
          .extra = nullptr};
}

void ModuleProgram::Unloader::operator()(ModuleHandle module) const noexcept {
  context->beforeUnloading();
  context->release(context->api.unloadModule, module);
}

} // namespace ompspirv::module_api
