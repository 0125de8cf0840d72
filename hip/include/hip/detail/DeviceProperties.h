// What a program can ask about a device. docs/hip.md says which numbers are only nominal.
#pragma once

#include <stddef.h>

typedef struct hipUUID_t {
  char bytes[16];
} hipUUID;

/// Which operations kernels have.
typedef struct {
  unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1,
      hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1,
      hasSharedInt64Atomics : 1, hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1,
      hasWarpShuffle : 1, hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1,
      hasSurfaceFuncs : 1, has3dGrid : 1, hasDynamicParallelism : 1;
} hipDeviceArch_t;

/// Executables hold this struct, so a new field must take the place of `reserved` ones.
typedef struct hipDeviceProp_t {
  char name[256];
  char gcnArchName[256];
  hipUUID uuid;
  size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t maxSharedMemoryPerMultiProcessor, reservedSharedMemPerBlock;
  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int multiProcessorCount, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int regsPerBlock, regsPerMultiprocessor;
  int major, minor;
  int clockRate, clockInstructionRate, memoryClockRate, memoryBusWidth, l2CacheSize;
  int pciDomainID, pciBusID, pciDeviceID;
  int computeMode, integrated, isMultiGpuBoard, ECCEnabled, tccDriver, kernelExecTimeoutEnabled;
  int concurrentKernels, asyncEngineCount, deviceOverlap, streamPrioritiesSupported;
  int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess;
  int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost;
  int hostRegisterSupported, canUseHostPointerForRegisteredMem, memoryPoolsSupported;
  int cooperativeLaunch, cooperativeMultiDeviceLaunch, isLargeBar, asicRevision;
  hipDeviceArch_t arch;
  int hostNativeAtomicSupported;
  int reserved[63];
} hipDeviceProp_t;

// clang-format off
/// X(name after hipDeviceAttribute, the field above). Executables hold the positions in this list.
#define __HIP_DEVICE_ATTRIBUTES(X) \
  X(WarpSize, warpSize) \
  X(MaxThreadsPerBlock, maxThreadsPerBlock) \
  X(MaxBlockDimX, maxThreadsDim[0]) \
  X(MaxBlockDimY, maxThreadsDim[1]) \
  X(MaxBlockDimZ, maxThreadsDim[2]) \
  X(MaxGridDimX, maxGridSize[0]) \
  X(MaxGridDimY, maxGridSize[1]) \
  X(MaxGridDimZ, maxGridSize[2]) \
  X(MaxSharedMemoryPerBlock, sharedMemPerBlock) \
  X(SharedMemPerBlockOptin, sharedMemPerBlockOptin) \
  X(SharedMemPerMultiprocessor, sharedMemPerMultiprocessor) \
  X(MaxSharedMemoryPerMultiprocessor, maxSharedMemoryPerMultiProcessor) \
  X(TotalConstantMemory, totalConstMem) \
  X(MaxPitch, memPitch) \
  X(TextureAlignment, textureAlignment) \
  X(MultiprocessorCount, multiProcessorCount) \
  X(PhysicalMultiProcessorCount, multiProcessorCount) \
  X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor) \
  X(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor) \
  X(MaxRegistersPerBlock, regsPerBlock) \
  X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor) \
  X(ComputeCapabilityMajor, major) \
  X(ComputeCapabilityMinor, minor) \
  X(ClockRate, clockRate) \
  X(ClockInstructionRate, clockInstructionRate) \
  X(WallClockRate, clockRate) \
  X(MemoryClockRate, memoryClockRate) \
  X(MemoryBusWidth, memoryBusWidth) \
  X(L2CacheSize, l2CacheSize) \
  X(PciDomainID, pciDomainID) \
  X(PciBusId, pciBusID) \
  X(PciDeviceId, pciDeviceID) \
  X(ComputeMode, computeMode) \
  X(Integrated, integrated) \
  X(IsMultiGpuBoard, isMultiGpuBoard) \
  X(EccEnabled, ECCEnabled) \
  X(KernelExecTimeout, kernelExecTimeoutEnabled) \
  X(ConcurrentKernels, concurrentKernels) \
  X(AsyncEngineCount, asyncEngineCount) \
  X(DeviceOverlap, deviceOverlap) \
  X(StreamPrioritiesSupported, streamPrioritiesSupported) \
  X(CanMapHostMemory, canMapHostMemory) \
  X(UnifiedAddressing, unifiedAddressing) \
  X(ManagedMemory, managedMemory) \
  X(ConcurrentManagedAccess, concurrentManagedAccess) \
  X(PageableMemoryAccess, pageableMemoryAccess) \
  X(PageableMemoryAccessUsesHostPageTables, pageableMemoryAccessUsesHostPageTables) \
  X(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost) \
  X(HostRegisterSupported, hostRegisterSupported) \
  X(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem) \
  X(MemoryPoolsSupported, memoryPoolsSupported) \
  X(CooperativeLaunch, cooperativeLaunch) \
  X(CooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch) \
  X(HostNativeAtomicSupported, hostNativeAtomicSupported)
// clang-format on

typedef enum hipDeviceAttribute_t {
#define __HIP_ENUMERATE(name, field) hipDeviceAttribute##name,
  __HIP_DEVICE_ATTRIBUTES(__HIP_ENUMERATE)
#undef __HIP_ENUMERATE
} hipDeviceAttribute_t;

typedef enum hipComputeMode {
  hipComputeModeDefault,
  hipComputeModeExclusive,
  hipComputeModeProhibited,
  hipComputeModeExclusiveProcess
} hipComputeMode;
