// The C++ forms of the runtime's calls, which need no casts.
#pragma once

template <class T>
hipError_t hipMalloc(T **block, size_t size) {
  return hipMalloc((void **)block, size);
}
template <class T>
hipError_t hipMallocAsync(T **block, size_t size, hipStream_t stream) {
  return hipMallocAsync((void **)block, size, stream);
}
template <class T>
hipError_t hipMallocManaged(T **block, size_t size, unsigned flags = hipMemAttachGlobal) {
  return hipMallocManaged((void **)block, size, flags);
}
template <class T>
hipError_t hipMallocPitch(T **block, size_t *pitch, size_t width, size_t height) {
  return hipMallocPitch((void **)block, pitch, width, height);
}
template <class T>
hipError_t hipHostMalloc(T **block, size_t size, unsigned flags = 0) {
  return hipHostMalloc((void **)block, size, flags);
}
template <class T>
hipError_t hipHostAlloc(T **block, size_t size, unsigned flags = 0) {
  return hipHostMalloc(block, size, flags);
}
template <class T>
hipError_t hipMallocHost(T **block, size_t size) {
  return hipHostMalloc(block, size);
}
template <class T>
hipError_t hipHostGetDevicePointer(T **onDevice, void *host, unsigned flags) {
  return hipHostGetDevicePointer((void **)onDevice, host, flags);
}

// A symbol is given as the variable itself.
template <class T>
hipError_t hipGetSymbolAddress(void **address, const T &symbol) {
  return hipGetSymbolAddress(address, (const void *)&symbol);
}
template <class T>
hipError_t hipGetSymbolSize(size_t *size, const T &symbol) {
  return hipGetSymbolSize(size, (const void *)&symbol);
}
template <class T>
hipError_t hipMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}
template <class T>
hipError_t hipMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                  hipMemcpyKind kind = hipMemcpyHostToDevice,
                                  hipStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}
template <class T>
hipError_t hipMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}
template <class T>
hipError_t hipMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyDeviceToHost,
                                    hipStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}

// So is a kernel.
template <class Kernel>
hipError_t hipLaunchKernel(Kernel kernel, dim3 blocks, dim3 threads, void **arguments,
                           size_t sharedBytes = 0, hipStream_t stream = nullptr) {
  return hipLaunchKernel((const void *)kernel, blocks, threads, arguments, sharedBytes, stream);
}
template <class Kernel>
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, Kernel kernel) {
  return hipFuncGetAttributes(attributes, (const void *)kernel);
}
template <class Kernel>
hipError_t hipFuncSetAttribute(Kernel kernel, hipFuncAttribute attribute, int value) {
  return hipFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class Kernel>
hipError_t hipFuncSetCacheConfig(Kernel kernel, hipFuncCache_t preference) {
  return hipFuncSetCacheConfig((const void *)kernel, preference);
}
template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel kernel, int threads,
                                                        size_t sharedBytes) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                      sharedBytes);
}
template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int *blocks, int *threads, Kernel kernel,
                                             size_t sharedBytes = 0, int threadLimit = 0) {
  return hipOccupancyMaxPotentialBlockSize(blocks, threads, (const void *)kernel, sharedBytes,
                                           threadLimit);
}
