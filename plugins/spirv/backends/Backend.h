// What a driver API must provide. Every policy (device choice, pooling, staging, caching, launch
// sizes) sits above this interface. Failures are thrown as `Error`.
#pragma once

#include "common/Error.h"
#include "omp-spirv/Image.h"
#include "omp-spirv/rtl.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace ompspirv {

enum class MemoryKind : uint8_t { Device, Host, Shared };
enum class Direction : uint8_t { ToDevice, ToHost, WithinDevice };

/// How ordinary host memory best reaches the device.
enum class TransferMode : uint8_t {
  HostCopy, ///< Device memory is host memory, so `memcpy` saves a round trip through the driver.
  Staged,   ///< Through buffers of `MemoryKind::Host`.
  Driver,   ///< `DriverStream::copy` as it stands.
};

enum class Fit : uint8_t {
  None,
  NeedsBuild, ///< Worth giving to `Context::buildNative`, which may compile it.
  Ready,      ///< `Context::load` takes it as it is.
};

/// SPIR-V's version word for MAJOR.MINOR.
constexpr uint32_t spirvVersion(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

/// The SPIR-V that a device takes.
struct SpirvSupport {
  uint32_t version = 0;
  std::set<std::string, std::less<>> features; ///< Capabilities and extensions, by name.
};

struct DeviceInfo {
  std::string name;
  std::string platform;
  const char *backend = "";
  std::string uid;
  /// Equal for one card seen through two APIs. Empty if the driver does not say.
  std::string pciAddress;
  /// Everything about driver and device that can change a built kernel.
  std::string compilerIdentity;
  uint64_t memoryBytes = 0;
  uint64_t localMemoryBytes = 0;
  uint32_t computeUnits = 1;
  uint32_t maxThreads = 1;
  uint64_t maxWorkItems = UINT64_MAX; ///< In all groups of a launch.
  /// A group whose size is a multiple of this leaves no lane idle. Where the driver picks a size
  /// for each kernel, as Intel's do, this is the largest.
  uint32_t subGroupSize = 1;
  uint32_t pciVendor = 0;
  /// How fast `intelCycleCounter` counts at most; 0 if kernels are not to read it.
  uint32_t clockMegahertz = 0;
  bool isGpu = false;
  bool reachesHostMemory = false;
  /// When the host touches shared memory, the driver takes the whole allocation from the device.
  bool migratesWholeAllocations = false;
  /// Kernels' atomics work in shared memory but not in `MemoryKind::Host`, which is then only for
  /// the plugin's own buffers.
  bool hostMemoryLacksAtomics = false;
  /// If false, `Context::load` starts neither a compiler nor a thread.
  bool loadMayCompile = true;
  TransferMode transferMode = TransferMode::Driver;
  /// The driver takes this many launches together for less than they cost singly; or 0.
  uint32_t batchSize = 0;
  bool specialises = false; ///< It has `Context::specialise`.
  SpirvSupport spirv;
};

/// A module in any form, with the name of its one entry point.
struct KernelCode {
  std::span<const char> bytes;
  const char *entryPoint = "";
};

/// A parameter of an entry point that a version of the kernel takes for granted.
struct FixedParameter {
  uint32_t index = 0;
  uint32_t bytes = sizeof(uint64_t); ///< The low ones, which are all that the kernel reads.
  uint64_t value = 0;
};

/// What one work-item of a kernel takes, as far as the driver tells.
struct ThreadResources {
  std::optional<uint32_t> registers;
  std::optional<uint32_t> spillBytes;
};

/// One built module with its one entry point. Any thread may launch it.
class DriverProgram {
public:
  virtual ~DriverProgram() = default;

  /// What `Context::load` takes back.
  [[nodiscard]] virtual std::string binary() const = 0;
  [[nodiscard]] virtual ThreadResources resources() const { return {}; }
  /// For a report of a crash, which can wait for no lock: a word of the latest launch's arguments.
  [[nodiscard]] virtual std::optional<uint64_t> latestArgument(size_t /*index*/) const {
    return std::nullopt;
  }

  uint32_t maxThreads = 1;
  uint64_t staticLocalBytes = 0;
  /// How many of its work-items one compute unit keeps in flight.
  uint32_t residentThreads = 1;
  bool isHostCode = false; ///< It is a `HostProgram`, which no driver knows.
};

struct Grid {
  uint32_t groups = 1;
  uint32_t groupSize = 1;
  std::optional<uint64_t> localBytes; ///< Set if the kernel has the local-memory parameter.
  /// It takes less time than handing it to another thread would.
  bool isBrief = false;

  bool operator==(const Grid &) const = default;
};

/// One that is kept for later.
struct Launch {
  DriverProgram *program = nullptr;
  Grid grid;
  std::vector<uint64_t> arguments;

  bool operator==(const Launch &) const = default;
};

/// What a wait throws if the driver can tell which launch went wrong.
struct LaunchFailure : Error {
  LaunchFailure(const DriverProgram *program, const char *text) : Error(text), program(program) {}

  const DriverProgram *program;
};

/// A fixed point in a stream's commands. Any thread may use it, or destroy it, at any time.
class DriverEvent {
public:
  virtual ~DriverEvent() = default;

  [[nodiscard]] virtual bool isDone() = 0;
  virtual void wait() = 0;
  /// By the device's clock. Both events are done, and come from timed streams of one device.
  [[nodiscard]] virtual uint64_t nanosecondsSince(DriverEvent &earlier) = 0;
};

struct LaunchTimes {
  std::shared_ptr<DriverEvent> start;
  std::shared_ptr<DriverEvent> end;
};

/// Runs commands in order, for one user at a time. Only `wait` blocks for certain.
class DriverStream {
public:
  virtual ~DriverStream() = default;

  virtual void copy(void *to, const void *from, uint64_t size, Direction direction) = 0;
  virtual void fill(void *to, uint8_t byte, uint64_t size) = 0;
  virtual void launch(DriverProgram &program, const Grid &grid,
                      std::span<const uint64_t> arguments) = 0;
  virtual void wait() = 0;

  /// Of `DeviceInfo::batchSize` launches. False if the caller must launch them singly after all.
  [[nodiscard]] virtual bool launchBatch(std::span<const Launch> /*batch*/) { return false; }

  /// The event is done when all commands so far are. They start without any further call.
  [[nodiscard]] virtual std::shared_ptr<DriverEvent> record() = 0;
  /// The same, but it tells the time on any stream of a device that `specialises`.
  [[nodiscard]] virtual std::shared_ptr<DriverEvent> recordTime() { return record(); }
  /// Later commands start only after this event of the same device. The host does not wait.
  virtual void follow(const std::shared_ptr<DriverEvent> &event) = 0;
  /// Given an event of this stream that is done, throws if a command before it has failed. For
  /// drivers whose events do not tell by themselves.
  virtual void checkUpTo(const DriverEvent & /*event*/) {}

  [[nodiscard]] virtual tgt_rtl_native_handles nativeHandles() = 0;
};

/// An open device. Any thread may use it. Every kernel can reach every allocation.
class Context {
public:
  virtual ~Context() = default;

  /// Aligned to 64 bytes or more. Null if the memory has run out.
  [[nodiscard]] virtual void *allocate(uint64_t size, MemoryKind kind) = 0;
  virtual void free(void *address, MemoryKind kind) = 0;

  /// Returns whether the driver now copies this range at full speed, until `unpin`.
  virtual bool pin(void * /*host*/, uint64_t /*size*/) { return false; }
  virtual void unpin(void * /*host*/) {}

  /// Only the events of a timed stream tell the time, since that slows some drivers' launches.
  [[nodiscard]] virtual std::unique_ptr<DriverStream> createStream(bool timed) = 0;
  /// Does now what would slow the first batch. The example is not launched.
  virtual void prepareBatches(const Launch & /*example*/) {}

  /// The module has been validated and checked against `DeviceInfo::spirv`.
  [[nodiscard]] virtual std::unique_ptr<DriverProgram> build(KernelCode spirv) = 0;
  /// Of code that --aot made for this architecture.
  [[nodiscard]] virtual Fit fitOf(const std::string &architecture) const = 0;
  [[nodiscard]] virtual std::unique_ptr<DriverProgram> buildNative(KernelCode code) {
    return load(code);
  }
  [[nodiscard]] virtual std::unique_ptr<DriverProgram> load(KernelCode binary) = 0;
  /// Makes what `load` takes, from SPIR-V or from what `buildNative` takes.
  [[nodiscard]] virtual std::string specialise(KernelCode /*code*/, bool /*isSpirv*/,
                                               std::span<const FixedParameter> /*fixed*/) {
    throw Error("the back end cannot specialise kernels");
  }
};

struct FoundDevice {
  DeviceInfo info;
  std::function<std::unique_ptr<Context>()> open;
};

struct Findings {
  std::vector<FoundDevice> devices;
  std::vector<std::string> skipped; ///< Devices passed over, each with reason and remedy.
};

/// A driver that may be installed. Loading one takes up to a tenth of a second, so it says what it
/// can of itself beforehand.
struct Driver {
  enum class Devices : uint8_t { Gpus, Cpus, Unknown };

  std::string label;
  Devices devices = Devices::Unknown;
  std::string platform; ///< If known.
  /// Throws `Error`, with reason and remedy, if the driver is of no use.
  std::function<Findings()> load;
};

} // namespace ompspirv
