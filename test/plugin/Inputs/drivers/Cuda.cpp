// A libcuda.so.1 for machines without an NVIDIA card. It moves data, and only when a stream or an
// event is waited for; it checks contexts, handles and PTX; it makes any call fail on request. It
// runs no kernel.
#include "Controls.h"
#include "backends/cuda/Api.h"
#include "common/Error.h"

#include <chrono>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace ompspirv::cuda {

struct OpaqueContext {};
struct OpaqueStream {
  std::deque<std::function<void()>> work;
};
/// Work may still refer to it after its event is destroyed.
struct Recording {
  StreamHandle stream;
  std::optional<std::chrono::steady_clock::time_point> time;
};
struct OpaqueEvent {
  bool timed;
  bool polled = false;
  std::shared_ptr<Recording> recording;
};
struct OpaqueLink {
  char *log;
  std::string ptx;
};
struct OpaqueFunction {
  size_t parameterCount = 0;
  unsigned maxSharedBytes = 48 << 10;
};
struct OpaqueModule {
  OpaqueFunction function;
  std::string entryPoint; ///< Unknown for machine code.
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

namespace {

using mock::require;

constexpr Result invalidPtx = 218;
constexpr Result invalidHandle = 400;
constexpr Result notFound = 500;
constexpr Result unknown = 999;
constexpr int sharedBytesOptIn = 227 << 10;

struct State {
  std::mutex mutex;
  OpaqueContext primary;
  /// Device memory and pinned host memory, by end.
  std::map<const char *, const char *> known;
  std::set<ModuleHandle> modules;
  std::vector<std::unique_ptr<OpaqueStream>> streams;
  std::set<EventHandle> events;
  int graphs = 0;
};

State &state() {
  static State &only = *new State;
  return only;
}

thread_local ContextHandle current = nullptr;

void remember(void *start, size_t bytes) {
  state().known[static_cast<char *>(start) + bytes] = static_cast<char *>(start);
}

void forget(void *start) {
  require(std::erase_if(state().known, [&](auto range) { return range.second == start; }) == 1,
          "memory is freed twice, or was never allocated");
}

bool isKnown(const void *address) {
  const auto range = state().known.upper_bound(static_cast<const char *>(address));
  return range != state().known.end() && range->second <= address;
}

Result allocate(void **address, size_t bytes) {
  *address = std::aligned_alloc(256, bytes);
  if (*address == nullptr)
    return outOfMemory;
  remember(*address, bytes);
  return success;
}

Result release(void *address) {
  forget(address);
  std::free(address);
  return success;
}

void runNext(StreamHandle stream) {
  const std::function<void()> work = std::move(stream->work.front());
  stream->work.pop_front();
  work();
}

Result finish(StreamHandle stream) {
  while (!stream->work.empty())
    runNext(stream);
  return success;
}

Result runUpTo(const Recording &recording) {
  while (!recording.time)
    runNext(recording.stream);
  return success;
}

const std::shared_ptr<Recording> &recordingOf(EventHandle event) {
  require(state().events.contains(event) && event->recording,
          "an event is used that was destroyed, or never recorded");
  return event->recording;
}

std::string describe(const KernelNodeParameters &launch) {
  require(launch.groups[0] != 0 && launch.groupSize[0] != 0 && launch.groupSize[0] <= 1024 &&
              launch.sharedBytes <= launch.function->maxSharedBytes,
          "a launch is empty or too large");
  std::string line = concat("launch ", launch.groups[0], " x ", launch.groupSize[0], " with");
  for (size_t index = 0; index < launch.function->parameterCount; ++index)
    line += concat(' ', *static_cast<uint64_t *>(launch.arguments[index]));
  return line;
}

[[gnu::destructor]] void checkForLeaks() {
  require(state().modules.empty() || !mock::failingCall().empty(), "a module was leaked");
}

} // namespace

#define ENTER()                                                                                    \
  if (const auto code = mock::intercept(__func__, unknown))                                        \
    return static_cast<Result>(*code);                                                             \
  const std::scoped_lock lock(state().mutex)
#define ENTER_CONTEXT()                                                                            \
  ENTER();                                                                                         \
  require(current == &state().primary, "a call is made without the device's context")

Result cuInit(unsigned /*flags*/) {
  ENTER();
  return mock::controlNumber("OMP_SPIRV_MOCK_GPUS", 1) == 0 ? noDevice : success;
}

Result cuGetErrorName(Result code, const char **name) {
  *name = code == 700          ? "CUDA_ERROR_ILLEGAL_ADDRESS"
          : code == invalidPtx ? "CUDA_ERROR_INVALID_PTX"
                               : "CUDA_ERROR_UNKNOWN";
  return success;
}

Result cuDriverGetVersion(int *version) {
  ENTER();
  *version = static_cast<int>(mock::controlNumber("OMP_SPIRV_MOCK_VERSION", 13000));
  return success;
}

Result cuDeviceGetCount(int *count) {
  ENTER();
  *count = 1;
  return success;
}

Result cuDeviceGet(DeviceHandle *device, int ordinal) {
  ENTER();
  *device = ordinal;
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

Result cuDevicePrimaryCtxRetain(ContextHandle *context, DeviceHandle /*device*/) {
  ENTER();
  *context = &state().primary;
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

Result cuMemAlloc(void **address, size_t bytes) {
  ENTER_CONTEXT();
  return allocate(address, bytes);
}

Result cuMemAllocManaged(void **address, size_t bytes, unsigned /*flags*/) {
  ENTER_CONTEXT();
  return allocate(address, bytes);
}

Result cuMemHostAlloc(void **address, size_t bytes, unsigned /*flags*/) {
  ENTER_CONTEXT();
  return allocate(address, bytes);
}

Result cuMemFree(void *address) {
  ENTER_CONTEXT();
  return release(address);
}

Result cuMemFreeHost(void *address) {
  ENTER_CONTEXT();
  return release(address);
}

Result cuMemHostRegister(void *address, size_t bytes, unsigned /*flags*/) {
  ENTER_CONTEXT();
  remember(address, bytes);
  return success;
}

Result cuMemHostUnregister(void *address) {
  ENTER_CONTEXT();
  forget(address);
  return success;
}

Result cuMemcpyAsync(void *to, const void *from, size_t bytes, StreamHandle stream) {
  ENTER_CONTEXT();
  stream->work.emplace_back([=] { std::memcpy(to, from, bytes); });
  if (isKnown(to) && isKnown(from))
    return success;
  mock::note("pageable copy");
  return finish(stream);
}

Result cuMemsetD8Async(void *to, uint8_t byte, size_t bytes, StreamHandle stream) {
  ENTER_CONTEXT();
  require(isKnown(to), "a fill names memory that is not the driver's");
  stream->work.emplace_back([=] { std::memset(to, byte, bytes); });
  return success;
}

Result cuStreamCreate(StreamHandle *stream, unsigned /*flags*/) {
  ENTER_CONTEXT();
  *stream = state().streams.emplace_back(std::make_unique<OpaqueStream>()).get();
  return success;
}

Result cuStreamSynchronize(StreamHandle stream) {
  ENTER_CONTEXT();
  return finish(stream);
}

Result cuStreamWaitEvent(StreamHandle stream, EventHandle event, unsigned flags) {
  ENTER_CONTEXT();
  require(flags == 0, "a stream waits for an event with flags");
  stream->work.emplace_back([recording = recordingOf(event)] { runUpTo(*recording); });
  return success;
}

Result cuEventCreate(EventHandle *event, unsigned flags) {
  ENTER_CONTEXT();
  *event = *state().events.insert(new OpaqueEvent{(flags & eventWithoutTiming) == 0}).first;
  return success;
}

Result cuEventDestroy(EventHandle event) {
  ENTER_CONTEXT();
  require(state().events.erase(event) == 1, "an event is destroyed twice");
  delete event;
  return success;
}

Result cuEventRecord(EventHandle event, StreamHandle stream) {
  ENTER_CONTEXT();
  event->recording = std::make_shared<Recording>(stream);
  stream->work.emplace_back(
      [recording = event->recording] { recording->time = std::chrono::steady_clock::now(); });
  return success;
}

/// The work gets done between the first question and the second.
Result cuEventQuery(EventHandle event) {
  ENTER_CONTEXT();
  const Recording &recording = *recordingOf(event);
  return recording.time || std::exchange(event->polled, true) ? runUpTo(recording) : notReady;
}

Result cuEventSynchronize(EventHandle event) {
  ENTER_CONTEXT();
  return runUpTo(*recordingOf(event));
}

Result cuEventElapsedTime(float *milliseconds, EventHandle start, EventHandle end) {
  ENTER_CONTEXT();
  const auto from = recordingOf(start)->time;
  const auto to = recordingOf(end)->time;
  if (!start->timed || !end->timed)
    return invalidHandle;
  if (!from || !to)
    return notReady;
  *milliseconds = std::chrono::duration<float, std::milli>(*to - *from).count();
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

Result cuModuleLoadData(ModuleHandle *module, const void *image) {
  ENTER_CONTEXT();
  const std::string_view ptx = static_cast<const char *>(image);
  if (ptx.starts_with("\177ELF")) {
    mock::note("load ptxas's cubin");
    if (mock::lacks("cubins"))
      return notFound;
    *module = *state().modules.insert(new OpaqueModule).first;
    return success;
  }
  const size_t entry = ptx.find(".entry ");
  if (entry == std::string_view::npos)
    return notFound;
  *module = *state().modules.insert(new OpaqueModule).first;
  const size_t name = ptx.find(' ', entry) + 1;
  (*module)->entryPoint = ptx.substr(name, ptx.find('(', name) - name);
  const size_t end = ptx.find(')', entry);
  for (size_t at = ptx.find(".param", entry); at < end; at = ptx.find(".param", at + 1)) {
    require(ptx.substr(at).starts_with(".param .u64"), "a kernel's parameter is not of 64 bits");
    ++(*module)->function.parameterCount;
  }
  return success;
}

Result cuModuleUnload(ModuleHandle module) {
  ENTER_CONTEXT();
  require(state().graphs == 0 || !mock::failingCall().empty(),
          "a module is unloaded that a graph may name");
  require(state().modules.erase(module) == 1, "a module is unloaded twice");
  delete module;
  return success;
}

Result cuModuleGetFunction(FunctionHandle *function, ModuleHandle module, const char *name) {
  ENTER_CONTEXT();
  if (!module->entryPoint.empty() && module->entryPoint != name)
    return notFound;
  *function = &module->function;
  return success;
}

Result cuFuncGetAttribute(int *value, FunctionAttribute attribute, FunctionHandle /*function*/) {
  ENTER_CONTEXT();
  *value = attribute == FunctionAttribute::MaxThreads ? 1024 : 0;
  return success;
}

Result cuFuncSetAttribute(FunctionHandle function, FunctionAttribute /*attribute*/, int value) {
  ENTER_CONTEXT();
  require(value <= sharedBytesOptIn, "a kernel asks for more shared memory than there is");
  function->maxSharedBytes = value;
  return success;
}

Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, FunctionHandle /*function*/,
                                                   int threads, size_t /*sharedBytes*/) {
  ENTER_CONTEXT();
  *blocks = std::min(32, 2048 / threads);
  return success;
}

Result cuLaunchKernel(FunctionHandle function, unsigned gridX, unsigned /*gridY*/,
                      unsigned /*gridZ*/, unsigned blockX, unsigned /*blockY*/, unsigned /*blockZ*/,
                      unsigned sharedBytes, StreamHandle /*stream*/, void **parameters,
                      void ** /*extra*/) {
  ENTER_CONTEXT();
  mock::note(describe({function, {gridX}, {blockX}, sharedBytes, parameters}));
  return success;
}

Result cuGraphCreate(GraphHandle *graph, unsigned /*flags*/) {
  ENTER_CONTEXT();
  *graph = new OpaqueGraph;
  ++state().graphs;
  return success;
}

Result cuGraphDestroy(GraphHandle graph) {
  ENTER_CONTEXT();
  delete graph;
  --state().graphs;
  return success;
}

Result cuGraphAddKernelNode(NodeHandle *node, GraphHandle graph, const NodeHandle *after,
                            size_t count, const KernelNodeParameters *parameters) {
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
                                      const KernelNodeParameters *parameters) {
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
