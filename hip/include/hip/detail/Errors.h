// HIP's error codes.
#pragma once

// clang-format off
/// X(name, number, what `hipGetErrorString` says)
#define __HIP_ERRORS(X) \
  X(hipSuccess, 0, "no error") \
  X(hipErrorInvalidValue, 1, "invalid argument") \
  X(hipErrorOutOfMemory, 2, "out of memory") \
  X(hipErrorNotInitialized, 3, "the runtime could not start") \
  X(hipErrorDeinitialized, 4, "the runtime has shut down") \
  X(hipErrorInvalidConfiguration, 9, "invalid configuration argument") \
  X(hipErrorInvalidPitchValue, 12, "invalid pitch") \
  X(hipErrorInvalidSymbol, 13, "invalid device symbol") \
  X(hipErrorInvalidDevicePointer, 17, "invalid device pointer") \
  X(hipErrorInvalidMemcpyDirection, 21, "invalid direction for a copy") \
  X(hipErrorInsufficientDriver, 35, "the driver is too old") \
  X(hipErrorMissingConfiguration, 52, "a kernel was called without a configuration") \
  X(hipErrorPriorLaunchFailure, 53, "an earlier launch failed") \
  X(hipErrorInvalidDeviceFunction, 98, "invalid device function") \
  X(hipErrorNoDevice, 100, "no usable device was found") \
  X(hipErrorInvalidDevice, 101, "invalid device ordinal") \
  X(hipErrorInvalidImage, 200, "the device code is invalid") \
  X(hipErrorInvalidContext, 201, "invalid context") \
  X(hipErrorMapFailed, 205, "mapping failed") \
  X(hipErrorNoBinaryForGpu, 209, "there is no code that the device can run") \
  X(hipErrorUnsupportedLimit, 215, "the limit is not supported") \
  X(hipErrorPeerAccessUnsupported, 217, "these devices cannot reach each other's memory") \
  X(hipErrorFileNotFound, 301, "file not found") \
  X(hipErrorOperatingSystem, 304, "a system call failed") \
  X(hipErrorInvalidHandle, 400, "invalid resource handle") \
  X(hipErrorIllegalState, 401, "the object is not in a state for this call") \
  X(hipErrorNotFound, 500, "not found") \
  X(hipErrorNotReady, 600, "device not ready") \
  X(hipErrorIllegalAddress, 700, "a kernel touched memory that it may not") \
  X(hipErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
  X(hipErrorLaunchTimeOut, 702, "a kernel ran out of time") \
  X(hipErrorPeerAccessAlreadyEnabled, 704, "peer access is already on") \
  X(hipErrorPeerAccessNotEnabled, 705, "peer access is not on") \
  X(hipErrorSetOnActiveProcess, 708, "the device is already in use") \
  X(hipErrorAssert, 710, "device-side assert triggered") \
  X(hipErrorHostMemoryAlreadyRegistered, 712, "the host memory is already registered") \
  X(hipErrorHostMemoryNotRegistered, 713, "the host memory is not registered") \
  X(hipErrorLaunchFailure, 719, "unspecified launch failure") \
  X(hipErrorCooperativeLaunchTooLarge, 720, "too many blocks for a cooperative launch") \
  X(hipErrorNotSupported, 801, "operation not supported") \
  X(hipErrorStreamCaptureUnsupported, 900, "the call is not allowed while the stream is captured") \
  X(hipErrorStreamCaptureInvalidated, 901, "an earlier error spoilt the capture") \
  X(hipErrorStreamCaptureUnmatched, 903, "the capture was begun in another stream") \
  X(hipErrorCapturedEvent, 907, "the event was last recorded in a captured stream") \
  X(hipErrorUnknown, 999, "unknown error")

typedef enum hipError_t {
#define __HIP_ENUMERATE(name, number, text) name = (number),
  __HIP_ERRORS(__HIP_ENUMERATE)
#undef __HIP_ENUMERATE
  hipErrorMemoryAllocation = hipErrorOutOfMemory,
  hipErrorInitializationError = hipErrorNotInitialized,
  hipErrorInvalidResourceHandle = hipErrorInvalidHandle
} hipError_t;
// clang-format on
