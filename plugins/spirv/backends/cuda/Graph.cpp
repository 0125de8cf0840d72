#include "backends/cuda/Graph.h"

#include "backends/module_api/Program.h"

namespace ompspirv::cuda {

LaunchParameters CudaGraph::parametersOf(const Launch &launch) {
  return static_cast<ModuleProgram *>(launch.program)
      ->describeLaunch(launch.grid, launch.arguments, argumentAddresses);
}

bool CudaGraph::create(const Launch &example) {
  if (executable != nullptr)
    return true;
  if (api.cuGraphCreate(&graph, 0) != success)
    return false;
  const LaunchParameters parameters = parametersOf(example);
  const NodeHandle *previous = nullptr;
  for (Node &node : nodes) {
    if (api.cuGraphAddKernelNode(&node.handle, graph, previous, previous != nullptr ? 1 : 0,
                                 &parameters) != success)
      return false;
    node.launch = example;
    previous = &node.handle;
  }
  return api.cuGraphInstantiateWithFlags(&executable, graph, 0) == success;
}

// Launches of the graph that are in flight keep what they were given.
bool CudaGraph::update(std::span<const Launch> batch) {
  for (size_t index = 0; index < length; ++index) {
    Node &node = nodes[index];
    if (node.launch == batch[index])
      continue;
    const LaunchParameters parameters = parametersOf(batch[index]);
    if (api.cuGraphExecKernelNodeSetParams(executable, node.handle, &parameters) != success)
      return false;
    node.launch = batch[index];
  }
  return true;
}

void CudaGraph::prepare(const Launch &example) {
  const std::scoped_lock lock(mutex);
  // It may be only this example that the driver minds.
  if (!create(example))
    destroy();
}

bool CudaGraph::launch(std::span<const Launch> batch, StreamHandle stream) {
  const std::scoped_lock lock(mutex);
  wasRefused = wasRefused || !create(batch.front()) || !update(batch);
  if (!wasRefused)
    context.call(api.cuGraphLaunch, executable, stream);
  return !wasRefused;
}

void CudaGraph::dissolve() noexcept {
  const std::scoped_lock lock(mutex);
  destroy();
}

void CudaGraph::destroy() noexcept {
  // If the graph is in flight, the driver frees it once it is done.
  if (executable != nullptr)
    context.release(api.cuGraphExecDestroy, executable);
  if (graph != nullptr)
    context.release(api.cuGraphDestroy, graph);
  executable = nullptr;
  graph = nullptr;
}

} // namespace ompspirv::cuda
