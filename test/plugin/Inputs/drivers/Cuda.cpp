// A libcuda.so.1 for machines without an NVIDIA card. It checks contexts and PTX, and runs no
// kernel.
#include "ModuleApi.h"
#include "backends/cuda/Api.h"

#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <set>
#include <thread>
#include <unistd.h>

namespace ompspirv::module_api {

struct OpaqueFunction {
  size_t parameterCount = 0;
  unsigned maxSharedBytes = 48 << 10;
};
struct OpaqueModule {
  OpaqueFunction function;
  std::string entryPoint; ///< Unknown for machine code.
};

namespace {

constexpr int sharedBytesOptIn = 227 << 10;

thread_local ContextHandle current = nullptr;
int graphs = 0;
std::set<FunctionHandle> specialised;

std::string describe(const LaunchParameters &launch) {
  require(launch.sharedBytes <= launch.function->maxSharedBytes,
          "a launch has more shared memory than its kernel asked for");
  return (specialised.contains(launch.function) ? "specialised " : "") +
         describeLaunch(launch, launch.function->parameterCount);
}

} // namespace

DeviceHandle currentCard() {
  require(current == primaryContext(), "a call is made without the device's context");
  return 0;
}

void checkEventFlags(unsigned flags) {
  require((flags & ~eventWithoutTiming) == 0, "an event has flags that CUDA lacks");
}

Result init(unsigned /*flags*/) {
  // As under Nsight Compute.
  if (std::getenv("NV_TPS_LAUNCH_TOKEN") != nullptr)
    std::thread([] { (void)dlopen("libm.so.6", RTLD_LAZY); }).join();
  ENTER();
  return cardCount() == 0 ? noDevice : success;
}

Result allocateHost(void **address, size_t bytes, unsigned flags) {
  ENTER_CONTEXT();
  return flags == (portable | mapped) ? allocate(address, bytes, Memory::Host) : invalidValue;
}

Result driverVersion(int *version) {
  ENTER();
  *version = static_cast<int>(mock::controlNumber("OMP_SPIRV_MOCK_VERSION", 13000));
  return success;
}

Result loadModule(ModuleHandle *module, const void *image) {
  ENTER_CONTEXT();
  const std::string_view ptx = static_cast<const char *>(image);
  if (ptx.starts_with("\177ELF")) {
    mock::note("load ptxas's cubin");
    if (mock::lacks("cubins"))
      return notFound;
    noteLoaded(*module = new OpaqueModule);
    return success;
  }
  const size_t entry = ptx.find(".entry ");
  if (entry == std::string_view::npos)
    return notFound;
  noteLoaded(*module = new OpaqueModule);
  // LLVM writes no unsigned constants.
  if (ptx.find("U;\n") != std::string_view::npos)
    specialised.insert(&(*module)->function);
  const size_t name = ptx.find(' ', entry) + 1;
  (*module)->entryPoint = ptx.substr(name, ptx.find('(', name) - name);
  const size_t end = ptx.find(')', entry);
  for (size_t at = ptx.find(".param", entry); at < end; at = ptx.find(".param", at + 1)) {
    require(ptx.substr(at).starts_with(".param .u64"), "a kernel's parameter is not of 64 bits");
    ++(*module)->function.parameterCount;
  }
  return success;
}

Result unloadModule(ModuleHandle module) {
  ENTER_CONTEXT();
  require(graphs == 0 || !mock::failingCall().empty(),
          "a module is unloaded that a graph may name");
  noteUnloaded(module);
  specialised.erase(&module->function);
  delete module;
  return success;
}

Result getFunction(FunctionHandle *function, ModuleHandle module, const char *name) {
  ENTER_CONTEXT();
  if (!module->entryPoint.empty() && module->entryPoint != name)
    return notFound;
  *function = &module->function;
  return success;
}

Result functionAttribute(int *value, FunctionAttribute attribute, FunctionHandle /*function*/) {
  ENTER_CONTEXT();
  *value = attribute == FunctionAttribute::MaxThreads   ? 1024
           : attribute == FunctionAttribute::Registers  ? 40
           : attribute == FunctionAttribute::LocalBytes ? 16
                                                        : 0;
  return success;
}

Result residentGroups(int *blocks, FunctionHandle /*function*/, int threads,
                      size_t /*sharedBytes*/) {
  ENTER_CONTEXT();
  *blocks = std::min(32, 2048 / threads);
  return success;
}

Result launch(FunctionHandle function, unsigned gridX, unsigned /*gridY*/, unsigned /*gridZ*/,
              unsigned blockX, unsigned /*blockY*/, unsigned /*blockZ*/, unsigned sharedBytes,
              StreamHandle stream, void **parameters, void ** /*extra*/) {
  ENTER_CONTEXT();
  if (mock::control("OMP_SPIRV_MOCK_SLOW") ==
      (specialised.contains(function) ? "specialised" : "general"))
    stream->work.emplace_back([] { usleep(2000); });
  mock::note(describe({function, {gridX}, {blockX}, sharedBytes, parameters}));
  return success;
}

} // namespace ompspirv::module_api

namespace ompspirv::cuda {

constexpr Result invalidPtx = 218;

struct OpaqueLink {
  char *log;
  std::string ptx;
};
struct OpaqueNode {
  std::string launch; ///< As the log shows it.
};
struct OpaqueGraph {
  std::deque<OpaqueNode> nodes;
};
struct OpaqueExecutableGraph {
  GraphHandle graph;
};

#define DECLARE(name, suffix, ...)                                                                 \
  [[gnu::visibility("default")]] Result name(__VA_ARGS__) asm(#name suffix);
OMP_SPIRV_CUDA_FUNCTIONS(DECLARE)
#undef DECLARE

Result cuMemcpyAsync(void *to, const void *from, size_t bytes, StreamHandle stream) {
  ENTER_CONTEXT();
  return enqueueCopy(to, from, bytes, stream);
}

Result cuGetErrorName(Result code, const char **name) {
  *name = code == 700          ? "CUDA_ERROR_ILLEGAL_ADDRESS"
          : code == invalidPtx ? "CUDA_ERROR_INVALID_PTX"
                               : "CUDA_ERROR_UNKNOWN";
  return success;
}

Result cuDeviceGetName(char *name, int capacity, DeviceHandle /*device*/) {
  ENTER();
  std::snprintf(name, capacity, "Mock GPU");
  return success;
}

Result cuDeviceGetUuid(uint8_t *uuid, DeviceHandle /*device*/) {
  ENTER();
  std::memset(uuid, 7, 16);
  return success;
}

Result cuDeviceTotalMem(size_t *bytes, DeviceHandle /*device*/) {
  ENTER();
  *bytes = size_t{2} << 30;
  return success;
}

Result cuDeviceGetAttribute(int *value, DeviceAttribute attribute, DeviceHandle /*device*/) {
  ENTER();
  using enum DeviceAttribute;
  std::map<DeviceAttribute, int> values{{MaxThreadsPerBlock, 1024},
                                        {WarpSize, 32},
                                        {Multiprocessors, 4},
                                        {ComputeCapabilityMajor, 9},
                                        {MaxSharedMemoryOptIn, sharedBytesOptIn}};
  *value = values[attribute];
  return success;
}

Result cuCtxGetCurrent(ContextHandle *context) {
  ENTER();
  *context = current;
  return success;
}

Result cuCtxSetCurrent(ContextHandle context) {
  ENTER();
  current = context;
  return success;
}

Result cuLinkCreate(unsigned count, JitOption *options, void **values, LinkHandle *link) {
  ENTER_CONTEXT();
  require(count != 0 && options[0] == JitOption::ErrorLog, "a link has nowhere to put its log");
  *link = new OpaqueLink{static_cast<char *>(values[0])};
  return success;
}

Result cuLinkAddData(LinkHandle link, JitInput /*type*/, void *data, size_t bytes,
                     const char * /*name*/, unsigned /*count*/, JitOption * /*options*/,
                     void ** /*values*/) {
  ENTER_CONTEXT();
  const auto *text = static_cast<const char *>(data);
  require(bytes != 0 && text[bytes - 1] == 0, "PTX does not end in a NUL");
  link->ptx = text;
  std::ofstream(std::string(mock::control("OMP_SPIRV_MOCK_PTX")), std::ios::app) << link->ptx;
  if (!mock::lacks("compiler") && link->ptx.find(".target sm_") != std::string::npos)
    return success;
  std::strcpy(link->log, "error: the mock compiler refuses this PTX");
  return invalidPtx;
}

/// The PTX stands in for the machine code.
Result cuLinkComplete(LinkHandle link, void **cubin, size_t *bytes) {
  ENTER_CONTEXT();
  *cubin = link->ptx.data();
  *bytes = link->ptx.size() + 1;
  return success;
}

Result cuLinkDestroy(LinkHandle link) {
  ENTER_CONTEXT();
  delete link;
  return success;
}

Result cuFuncSetAttribute(FunctionHandle function, FunctionAttribute /*attribute*/, int value) {
  ENTER_CONTEXT();
  require(value <= sharedBytesOptIn, "a kernel asks for more shared memory than there is");
  function->maxSharedBytes = value;
  return success;
}

Result cuGraphCreate(GraphHandle *graph, unsigned /*flags*/) {
  ENTER_CONTEXT();
  *graph = new OpaqueGraph;
  ++graphs;
  return success;
}

Result cuGraphDestroy(GraphHandle graph) {
  ENTER_CONTEXT();
  delete graph;
  --graphs;
  return success;
}

Result cuGraphAddKernelNode(NodeHandle *node, GraphHandle graph, const NodeHandle *after,
                            size_t count, const LaunchParameters *parameters) {
  ENTER_CONTEXT();
  require(graph->nodes.empty() ? count == 0 : count == 1 && *after == &graph->nodes.back(),
          "a graph's kernels do not run one after another");
  *node = &graph->nodes.emplace_back(describe(*parameters));
  return success;
}

Result cuGraphInstantiateWithFlags(ExecutableGraphHandle *executable, GraphHandle graph,
                                   unsigned long long /*flags*/) {
  ENTER_CONTEXT();
  *executable = new OpaqueExecutableGraph{graph};
  return success;
}

Result cuGraphExecDestroy(ExecutableGraphHandle executable) {
  ENTER_CONTEXT();
  delete executable;
  return success;
}

Result cuGraphExecKernelNodeSetParams(ExecutableGraphHandle /*executable*/, NodeHandle node,
                                      const LaunchParameters *parameters) {
  ENTER_CONTEXT();
  node->launch = describe(*parameters);
  return success;
}

Result cuGraphLaunch(ExecutableGraphHandle executable, StreamHandle /*stream*/) {
  ENTER_CONTEXT();
  for (const OpaqueNode &node : executable->graph->nodes)
    mock::note(node.launch);
  return success;
}

} // namespace ompspirv::cuda
