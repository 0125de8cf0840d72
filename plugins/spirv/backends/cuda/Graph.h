#pragma once

#include "backends/cuda/Api.h"
#include "backends/module_api/Context.h"

#include <mutex>

namespace ompspirv::cuda {

/// A chain of kernel nodes, which a device's streams launch batches through. Making a graph takes
/// as long as dozens of launches, but pointing a node at another kernel or other arguments takes a
/// tenth of one. So this one serves every loop.
///
/// Call these with the device's context current. Where the driver refuses, `launch` gives false.
class CudaGraph {
public:
  /// In a loop of 1, 2, 3, 4 or 6 regions, each node then keeps its kernel.
  static constexpr size_t length = 12;

  CudaGraph(const ModuleContext &context, const CudaApi &api) : context(context), api(api) {}

  void prepare(const Launch &example);
  bool launch(std::span<const Launch> batch, StreamHandle stream);
  /// Before a kernel is unloaded, since a node may name it. Needs no context.
  void dissolve() noexcept;

private:
  struct Node {
    NodeHandle handle = nullptr;
    Launch launch;
  };

  bool create(const Launch &example);
  void destroy() noexcept;
  bool update(std::span<const Launch> batch);
  LaunchParameters parametersOf(const Launch &launch);

  const ModuleContext &context;
  const CudaApi &api;

  std::mutex mutex;
  bool wasRefused = false;
  GraphHandle graph = nullptr;
  ExecutableGraphHandle executable = nullptr;
  std::array<Node, length> nodes;
  std::vector<void *> argumentAddresses;
};

} // namespace ompspirv::cuda
