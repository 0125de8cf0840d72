#pragma once

#include "Controls.h"
#include "backends/Backend.h"

#include <level_zero/ze_ddi.h>

#include <map>
#include <mutex>

namespace ompspirv::mock {

inline constexpr uint32_t computeOrdinal = 1;
inline constexpr uint32_t copyOrdinal = 0;
inline constexpr uint32_t computeQueues = 4;
inline constexpr uint32_t maxGroupSize = 1024;
inline constexpr uint32_t localMemoryBytes = 65536;
inline constexpr uint64_t maxAllocation = (uint64_t{4} << 30) - 4096;
inline constexpr uint32_t timerResolution = 80;
/// So few that the counter wraps every 21 seconds.
inline constexpr uint32_t timestampBits = 28;

/// Whatever a handle stands for.
struct Object {
  virtual ~Object() = default;
  /// Null for objects that may last until the process ends.
  [[nodiscard]] virtual const char *nameIfLeaked() const { return nullptr; }
};

struct Gpu : Object {
  uint32_t card = 0;
  std::optional<uint32_t> tile;
  std::vector<ze_device_handle_t> tiles;
};

struct DriverContext : Object {};

struct Allocation {
  uint64_t size;
  ze_kernel_indirect_access_flag_t kind;
  const DriverContext *context;
  unsigned pendingCommands = 0;
};

struct Module : Object {
  [[nodiscard]] const char *nameIfLeaked() const override { return "module"; }

  const DriverContext *context = nullptr;
  std::string spirv;
  std::string entryPoint;
  std::unique_ptr<DriverProgram> program;
  uint32_t parameterCount = 0;
  std::string buildOptions;
  unsigned kernels = 0;
};

struct KernelState : Object {
  [[nodiscard]] const char *nameIfLeaked() const override { return "kernel"; }

  std::shared_ptr<Module> module;
  std::vector<std::optional<uint64_t>> arguments;
  bool lastIsLocal = false;
  uint32_t groupSize = 0;
  std::optional<ze_kernel_indirect_access_flags_t> indirectAccess;
  unsigned pendingCommands = 0;
};

/// Every function of the driver holds `mutex`, except while it builds or runs something.
struct State {
  /// Handles are never used twice, so a stale one is always noticed.
  template <class Handle>
  void add(std::shared_ptr<Object> object, Handle *handle) {
    objects.emplace(lastHandle += 16, std::move(object));
    *handle = reinterpret_cast<Handle>(lastHandle);
  }

  template <class Type>
  std::shared_ptr<Type> find(const void *handle) const {
    const auto found = objects.find(reinterpret_cast<uintptr_t>(handle));
    auto object = found != objects.end() ? std::dynamic_pointer_cast<Type>(found->second) : nullptr;
    require(object != nullptr, "a handle was destroyed, never created, or is of another type");
    return object;
  }

  template <class Type>
  std::shared_ptr<Type> take(const void *handle) {
    auto object = find<Type>(handle);
    objects.erase(reinterpret_cast<uintptr_t>(handle));
    return object;
  }

  /// Null for ordinary host memory.
  std::shared_ptr<Allocation> allocationAround(const void *address, uint64_t size);
  /// Device memory is readable only between these, which nest.
  void beginExecution();
  void endExecution();

  std::mutex mutex;
  const pid_t process = getpid();
  std::map<uintptr_t, std::shared_ptr<Object>> objects;
  uintptr_t lastHandle = 0x1000;
  std::vector<ze_device_handle_t> cards;
  ze_driver_handle_t driver = nullptr;

  std::map<char *, std::shared_ptr<Allocation>, std::less<>> allocations;
  uint64_t deviceBytes = 0;
  unsigned executions = 0;
  unsigned pendingCommands = 0;

  /// The OpenCL CPU device that runs the kernels.
  DeviceInfo executorInfo;
  std::unique_ptr<Context> executor;
};

inline State &state() {
  static State &only = *new State;
  return only;
}

uint64_t memoryBytes();
SpirvSupport supportedSpirv();

template <class Structure>
void requireType(const Structure *structure, ze_structure_type_t type) {
  require(structure->stype == type, "a structure has the wrong stype");
}

/// Wraps a function of the driver in logging and failure injection.
#define ENTRY(function)                                                                            \
  [](auto... arguments) -> ze_result_t {                                                           \
    if (const auto code = intercept(#function, ZE_RESULT_ERROR_DEVICE_LOST))                       \
      return static_cast<ze_result_t>(*code);                                                      \
    return mock::function(arguments...);                                                           \
  }

/// Defines the function through which the loader asks for one table, named `table` in its body.
#define TABLE(Name, name)                                                                          \
  static void fill##Name(ze_##name##_dditable_t &table);                                           \
  extern "C" ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t,                              \
                                                    ze_##name##_dditable_t *table) {               \
    fill##Name(*table);                                                                            \
    return ZE_RESULT_SUCCESS;                                                                      \
  }                                                                                                \
  static void fill##Name(ze_##name##_dditable_t &table)

} // namespace ompspirv::mock
