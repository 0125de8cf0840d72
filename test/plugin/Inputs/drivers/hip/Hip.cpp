// ROCm's libamdhip64 for machines without an AMD card. Its rules are those of HIP's documentation
// and of its runtime's source, ROCm/clr. It ends the process where HIP would go wrong silently.
#include "Executor.h"
#include "ModuleApi.h"
#include "backends/amd/Api.h"
#include "os/SharedLibrary.h"

#include <algorithm>

namespace ompspirv::amd {
#define DECLARE(name, Gives, ...) [[gnu::visibility("default")]] Gives name(__VA_ARGS__) asm(#name);
OMP_SPIRV_HIP_FUNCTIONS(DECLARE)
#undef DECLARE
} // namespace ompspirv::amd

namespace ompspirv::module_api {

struct OpaqueFunction {
  OpaqueFunction(DeviceHandle card, const void *image) : card(card), code(image) {}

  DeviceHandle card;
  mock::CodeObject code;
  mock::Executor executor{code};
  int pendingLaunches = 0;
};
struct OpaqueModule : OpaqueFunction {
  using OpaqueFunction::OpaqueFunction;
};

namespace {

constexpr Result noBinaryForGpu = 209;
constexpr uint32_t sharedMemoryBytes = 64 << 10;
constexpr int maxThreads = 1024;

thread_local DeviceHandle chosenCard = 0;

std::string_view targetOfCards() {
  const std::string_view given = mock::control("OMP_SPIRV_MOCK_DEVICE");
  return given.empty() ? "gfx90a:sramecc+:xnack-" : given;
}

} // namespace

DeviceHandle currentCard() { return chosenCard; }

void checkEventFlags(unsigned flags) {
  require((flags & amd::eventReleasesToHost) != 0 || !hasAllocated(Memory::NonCoherentHost),
          "an event does not make non-coherent memory visible to the host");
}

Result init(unsigned flags) {
  ENTER();
  // ROCm's library calls some of its own functions by their public names.
  require(fileContaining(reinterpret_cast<void *>(amd::hipGetDevice)) ==
              fileContaining(reinterpret_cast<void *>(targetOfCards)),
          "another library has taken over the driver's own hipGetDevice");
  if (cardCount() == 0)
    return amd::invalidDevice;
  return flags == 0 ? success : invalidValue;
}

Result driverVersion(int *version) {
  ENTER();
  *version = static_cast<int>(mock::controlNumber("OMP_SPIRV_MOCK_VERSION", 60342134));
  return success;
}

Result allocateHost(void **address, size_t bytes, unsigned flags) {
  ENTER_CONTEXT();
  const bool isNonCoherent = (flags & amd::nonCoherent) != 0;
  require(isNonCoherent != ((flags & mapped) != 0),
          "flags leave it open whether host memory is coherent");
  mock::note(isNonCoherent ? "non-coherent memory" : "coherent memory");
  return allocate(address, bytes, isNonCoherent ? Memory::NonCoherentHost : Memory::Host);
}

Result loadModule(ModuleHandle *module, const void *image) {
  ENTER_CONTEXT();
  auto loaded = std::make_unique<OpaqueModule>(card, image);
  if (loaded->code.target != targetOfCards().substr(0, targetOfCards().find(':')) ||
      mock::lacks("kernels"))
    return noBinaryForGpu;
  noteLoaded(*module = loaded.release());
  return success;
}

Result unloadModule(ModuleHandle module) {
  ENTER_CONTEXT();
  noteUnloaded(module);
  // Unlike CUDA, HIP does not wait.
  require(module->pendingLaunches == 0 || !mock::failingCall().empty(),
          "a module is unloaded before its launches have ended");
  if (module->pendingLaunches == 0)
    delete module;
  return success;
}

Result getFunction(FunctionHandle *function, ModuleHandle module, const char *name) {
  ENTER_CONTEXT();
  require(module->card == card, "a function is sought while another card is current");
  *function = module;
  return module->code.kernel == name ? success : notFound;
}

Result functionAttribute(int *value, FunctionAttribute attribute, FunctionHandle function) {
  ENTER_CONTEXT();
  require(function->card == card, "a function is asked about while another card is current");
  const mock::CodeObject &code = function->code;
  *value = static_cast<int>(attribute == FunctionAttribute::MaxThreads ? code.maxThreads
                                                                       : code.staticSharedBytes);
  return success;
}

Result residentGroups(int *groups, FunctionHandle /*function*/, int threads,
                      size_t /*sharedBytes*/) {
  ENTER_CONTEXT();
  *groups = maxThreads / threads;
  return success;
}

Result launch(FunctionHandle function, unsigned groupsX, unsigned groupsY, unsigned groupsZ,
              unsigned threadsX, unsigned threadsY, unsigned threadsZ, unsigned sharedBytes,
              StreamHandle stream, void **arguments, void **extra) {
  ENTER_CONTEXT();
  const mock::CodeObject &code = function->code;
  mock::note(describeLaunch({function, {groupsX}, {threadsX}, sharedBytes, arguments, extra},
                            code.ownArguments.size()));
  require(std::ranges::count(std::array{groupsY, groupsZ, threadsY, threadsZ}, 1) == 4,
          "a launch has more than one dimension");
  require(function->card == stream->card, "a kernel is launched on another card's stream");
  require(uint64_t{groupsX} * threadsX <= UINT32_MAX, "a launch has 2^32 work-items or more");
  require(threadsX <= code.maxThreads, "a group is larger than its kernel allows");
  require(code.staticSharedBytes + sharedBytes <= sharedMemoryBytes,
          "a launch has more shared memory than there is");
  ++function->pendingLaunches;
  stream->work.emplace_back([=, packed = code.packArguments(arguments, groupsX, threadsX)] {
    function->executor.run(groupsX, threadsX, sharedBytes, packed);
    --function->pendingLaunches;
  });
  return success;
}

} // namespace ompspirv::module_api

namespace ompspirv::amd {

const char *hipGetErrorName(Result code) {
  return code == 700              ? "hipErrorIllegalAddress"
         : code == noBinaryForGpu ? "hipErrorNoBinaryForGpu"
                                  : "hipErrorUnknown";
}

/// The cards have no serial number, so their UUIDs are alike.
Result hipGetDevicePropertiesR0600(Properties *properties, DeviceHandle device) {
  ENTER();
  const std::string_view target = targetOfCards();
  *properties = {.name = {"Mock GPU"},
                 .uuid = {'X', 'X'},
                 .memoryBytes = size_t{2} << 30,
                 .sharedMemoryBytes = sharedMemoryBytes,
                 .waveSize = target.starts_with("gfx1") ? 32 : 64,
                 .maxThreads = maxThreads,
                 .computeUnits = 4,
                 .pciBus = 0x50 + device,
                 .reachesPageableMemory = target.ends_with("xnack+") ? 1 : 0};
  target.copy(properties->architecture.data(), properties->architecture.size() - 1);
  return success;
}

Result hipGetDevice(DeviceHandle *device) {
  ENTER();
  *device = chosenCard;
  return success;
}

Result hipSetDevice(DeviceHandle device) {
  ENTER();
  if (device < 0 || device >= cardCount())
    return invalidDevice;
  chosenCard = device;
  return success;
}

Result hipMemcpyAsync(void *to, const void *from, size_t bytes, int kind, StreamHandle stream) {
  ENTER_CONTEXT();
  return kind == copyByAddresses ? enqueueCopy(to, from, bytes, stream) : invalidValue;
}

} // namespace ompspirv::amd
