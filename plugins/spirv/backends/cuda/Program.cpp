#include "backends/cuda/Program.h"

#include "backends/cuda/Graph.h"

#include <algorithm>

namespace ompspirv::cuda {

CudaProgram::CudaProgram(const CudaTarget &target, KernelCode binary)
    : cubin(binary.bytes.begin(), binary.bytes.end()), module(nullptr, {&target}) {
  const CurrentContext current(target);
  ModuleHandle loaded = nullptr;
  target.check(target.api.cuModuleLoadData(&loaded, cubin.data()), "cuModuleLoadData");
  module.reset(loaded);
  target.check(target.api.cuModuleGetFunction(&function, loaded, binary.entryPoint),
               "cuModuleGetFunction");
  readLimits(target);
}

void CudaProgram::readLimits(const CudaTarget &target) {
  const CudaApi &api = target.api;
  const auto attribute = [&](FunctionAttribute which) {
    int value = 0;
    target.check(api.cuFuncGetAttribute(&value, which, function), "cuFuncGetAttribute");
    return value;
  };
  const int mostThreads = attribute(FunctionAttribute::MaxThreads);
  const int staticBytes = attribute(FunctionAttribute::StaticSharedBytes);
  maxThreads = mostThreads;
  staticLocalBytes = staticBytes;
  // More than 48 KB must be asked for.
  target.check(api.cuFuncSetAttribute(function, FunctionAttribute::MaxDynamicSharedBytes,
                                      target.sharedMemoryBytes - staticBytes),
               "cuFuncSetAttribute");

  const int typicalThreads = std::min(mostThreads, 128);
  int groups = 0;
  target.check(
      api.cuOccupancyMaxActiveBlocksPerMultiprocessor(&groups, function, typicalThreads, 0),
      "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  residentThreads = groups * typicalThreads;
}

KernelNodeParameters CudaProgram::describeLaunch(const Grid &grid,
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

void CudaProgram::Unloader::operator()(ModuleHandle module) const noexcept {
  target->graph->dissolve();
  target->release("cuModuleUnload", [&] { return target->api.cuModuleUnload(module); });
}

} // namespace ompspirv::cuda
