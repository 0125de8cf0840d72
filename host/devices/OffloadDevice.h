#pragma once

#include "host/devices/PluginApi.h"
#include "host/devices/Registry.h"
#include "host/mapping/MappingTable.h"

#include <atomic>
#include <chrono>
#include <list>
#include <mutex>
#include <unordered_map>

namespace ompspirv {

class Backlog;
struct ParcelBlock;

/// One of the plugin's devices, with the images that are loaded on it and its mappings.
class OffloadDevice {
public:
  struct LoadedModule {
    Module module;
    tgt_rtl_image *handle = nullptr;
    /// The device address of each of its mapped variables, by host address. Other images may
    /// list the same.
    std::unordered_map<Address, Address> globals;
    std::atomic<uint32_t> runningKernels = 0;
    bool isUnloading = false; ///< It waits for its kernels to end, and must start no more.
  };

  struct RegionKernel {
    const char *name = nullptr;
    LoadedModule *image = nullptr;
    tgt_rtl_kernel *handle = nullptr;
    uint32_t number = 0; ///< Counts the device's kernels, in the order of their first use.
    bool isBuilt = false;
  };

  /// Storage is to start `offset` bytes past a multiple of `alignment`.
  struct Placement {
    uint64_t alignment;
    uint64_t offset;
  };

  struct Storage {
    char *begin;
    tgt_rtl_memory kind;
    uint16_t padding = 0; ///< Bytes of the plugin's block that precede it.
  };

  OffloadDevice(const PluginApi &plugin, int32_t index, int32_t number);
  ~OffloadDevice();

  /// Loads the modules that were registered since the last call.
  void loadModules(const Registry &registry, int32_t deviceCount);
  /// Waits for its running kernels; past the deadline, leaves it loaded.
  void unloadModule(const Module &module, std::chrono::steady_clock::time_point deadline);
  /// Null unless that module is loaded.
  tgt_rtl_image *imageOf(const BinaryDescriptor *descriptor);

  /// Counts the kernel in its image's `runningKernels`, which the caller must undo. Gives one
  /// without an image if no loaded module has this region.
  RegionKernel beginKernel(const void *region);
  /// Call it before mapping the region's data, since it may wait for the dynamic loader, whose
  /// present user may in turn be waiting for those mappings.
  void buildKernel(const void *region, const RegionKernel &kernel);

  /// `host` is for tools.
  Storage allocate(uint64_t size, tgt_rtl_memory kind, Placement placement = {blockAlignment, 0},
                   const void *host = nullptr);
  void release(Storage storage);
  /// Whether kernels can use this host memory where it lies.
  bool canReach(Address begin, uint64_t size);
  /// Whether the range lies in a host or shared allocation.
  bool isSharedBlock(Address begin, uint64_t size);

  const PluginApi &plugin;
  const int32_t index;  ///< In the plugin.
  const int32_t number; ///< In OpenMP.
  tgt_rtl_device_info info{};
  MappingTable table;
  /// A module requires unified_shared_memory, so unmapped data is used where it lies.
  std::atomic<bool> sharesHostMemory = false;
  const std::unique_ptr<Backlog> backlog;
  static constexpr size_t parcelBlockCount = 64;
  std::vector<ParcelBlock> parcelBlocks;

  /// Host and shared allocations, and locked ranges. One device may well reach another's.
  static inline std::atomic<int64_t> rangesSharedWithHost = 0;

private:
  void load(const Module &module, int32_t deviceCount);
  void addKernels(LoadedModule &image);
  void mapGlobals(LoadedModule &image);
  void unmapGlobals(const LoadedModule &image);

  std::mutex imagesMutex;
  std::list<LoadedModule> images;
  std::atomic<uint64_t> newestLoadedId = 0;

  std::mutex kernelsMutex;
  std::unordered_map<const void *, RegionKernel> kernels;
  uint32_t kernelsUsed = 0;

  std::mutex sharedBlocksMutex;
  /// The start of each block of host or shared memory, by its end.
  std::map<Address, Address> sharedBlocks;
};

} // namespace ompspirv
