// HIP's runtime API, for any C or C++ compiler. host/hip defines it.
#pragma once

#include <hip/driver_types.h>

#ifdef __cplusplus
#define __HIP_DEFAULT(value) = value
extern "C" {
#else
#define __HIP_DEFAULT(value)
#endif
#pragma GCC visibility push(default)

hipError_t hipGetLastError(void);
hipError_t hipPeekAtLastError(void);
const char *hipGetErrorName(hipError_t error);
const char *hipGetErrorString(hipError_t error);

hipError_t hipInit(unsigned flags);
hipError_t hipRuntimeGetVersion(int *version);
hipError_t hipDriverGetVersion(int *version);
hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDevice(int *device);
hipError_t hipSetDevice(int device);
hipError_t hipSetDeviceFlags(unsigned flags);
hipError_t hipDeviceGet(hipDevice_t *device, int ordinal);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device);
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device);
hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device);
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device);
hipError_t hipDeviceSynchronize(void);
hipError_t hipDeviceReset(void);
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t preference);
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig preference);
hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit);
hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value);
hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer);
hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags);
hipError_t hipDeviceDisablePeerAccess(int peer);

hipError_t hipMalloc(void **block, size_t size);
hipError_t hipMallocAsync(void **block, size_t size, hipStream_t stream);
hipError_t hipMallocManaged(void **block, size_t size,
                            unsigned flags __HIP_DEFAULT(hipMemAttachGlobal));
hipError_t hipMallocPitch(void **block, size_t *pitch, size_t width, size_t height);
hipError_t hipMalloc3D(hipPitchedPtr *block, hipExtent extent);
hipError_t hipHostMalloc(void **block, size_t size, unsigned flags __HIP_DEFAULT(0));
hipError_t hipHostAlloc(void **block, size_t size, unsigned flags __HIP_DEFAULT(0));
hipError_t hipMallocHost(void **block, size_t size);
hipError_t hipFree(void *block);
hipError_t hipFreeAsync(void *block, hipStream_t stream);
hipError_t hipHostFree(void *block);
hipError_t hipFreeHost(void *block);
hipError_t hipHostRegister(void *host, size_t size, unsigned flags);
hipError_t hipHostUnregister(void *host);
hipError_t hipHostGetDevicePointer(void **onDevice, void *host, unsigned flags);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer);
hipError_t hipMemGetInfo(size_t *free, size_t *total);
hipError_t hipMemPrefetchAsync(const void *managed, size_t size, int device,
                               hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemAdvise(const void *managed, size_t size, hipMemoryAdvise advice, int device);

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream);
hipError_t hipMemcpyHtoD(hipDeviceptr_t to, const void *from, size_t size);
hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size);
hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t size);
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, const void *from, size_t size, hipStream_t stream);
hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t size, hipStream_t stream);
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size,
                              hipStream_t stream);
hipError_t hipMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t size);
hipError_t hipMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice, size_t size,
                              hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                       size_t height, hipMemcpyKind kind);
hipError_t hipMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                            size_t width, size_t height, hipMemcpyKind kind,
                            hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy);
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy,
                            hipStream_t stream __HIP_DEFAULT(nullptr));

hipError_t hipMemset(void *to, int byte, size_t size);
hipError_t hipMemsetAsync(void *to, int byte, size_t size,
                          hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count);
hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count);
hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count);
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count,
                             hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height);
hipError_t hipMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                            hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemset3D(hipPitchedPtr to, int byte, hipExtent extent);
hipError_t hipMemset3DAsync(hipPitchedPtr to, int byte, hipExtent extent,
                            hipStream_t stream __HIP_DEFAULT(nullptr));

hipError_t hipGetSymbolAddress(void **address, const void *symbol);
hipError_t hipGetSymbolSize(size_t *size, const void *symbol);
hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t size,
                             size_t offset __HIP_DEFAULT(0),
                             hipMemcpyKind kind __HIP_DEFAULT(hipMemcpyHostToDevice));
hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                  hipMemcpyKind kind, hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t size,
                               size_t offset __HIP_DEFAULT(0),
                               hipMemcpyKind kind __HIP_DEFAULT(hipMemcpyDeviceToHost));
hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                    hipMemcpyKind kind, hipStream_t stream __HIP_DEFAULT(nullptr));

hipError_t hipStreamCreate(hipStream_t *stream);
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags);
hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority);
hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest);
hipError_t hipStreamGetPriority(hipStream_t stream, int *priority);
hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipStreamQuery(hipStream_t stream);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event,
                              unsigned flags __HIP_DEFAULT(0));
hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data,
                                unsigned flags);
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data);

hipError_t hipEventCreate(hipEvent_t *event);
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipEventQuery(hipEvent_t event);
hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end);

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph);
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status);
hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph,
                               hipGraphNode_t *faultyNode, char *log, size_t logSize);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags);
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream);
hipError_t hipGraphExecDestroy(hipGraphExec_t executable);
hipError_t hipGraphDestroy(hipGraph_t graph);

hipError_t hipLaunchKernel(const void *kernel, dim3 blocks, dim3 threads, void **arguments,
                           size_t sharedBytes __HIP_DEFAULT(0),
                           hipStream_t stream __HIP_DEFAULT(nullptr));
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel);
hipError_t hipFuncSetAttribute(const void *kernel, hipFuncAttribute attribute, int value);
hipError_t hipFuncSetCacheConfig(const void *kernel, hipFuncCache_t preference);
hipError_t hipFuncSetSharedMemConfig(const void *kernel, hipSharedMemConfig preference);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                        int threads, size_t sharedBytes);
hipError_t hipOccupancyMaxPotentialBlockSize(int *blocks, int *threads, const void *kernel,
                                             size_t sharedBytes, int threadLimit);

/// Clang calls this for `<<<>>>`.
hipError_t __hipPushCallConfiguration(dim3 blocks, dim3 threads,
                                      size_t sharedBytes __HIP_DEFAULT(0),
                                      hipStream_t stream __HIP_DEFAULT(nullptr));

#pragma GCC visibility pop
#undef __HIP_DEFAULT
#ifdef __cplusplus
}
#include <hip/detail/TypedCalls.h>
#endif

#include <hip/detail/Unsupported.h>

#ifdef __cplusplus
#define HIP_SYMBOL(name) name
#else
#define HIP_SYMBOL(name) (&(name))
#endif
