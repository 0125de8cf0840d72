// The plugin calls each OpenCL driver through its own dispatch table. The usual loader would start
// every installed driver, and say nothing of one that fails to load.
#pragma once

#include "backends/Quirks.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <string>
#include <string_view>
#include <vector>

namespace ompspirv::opencl {

/// How a device gets memory that kernels can reach through any pointer.
enum class MemoryApi : uint8_t {
  SystemSvm, ///< All of the process's memory is shared.
  Usm,       ///< cl_intel_unified_shared_memory, with its flags for indirect access.
  BufferSvm, ///< Each launch must list every allocation.
};

/// Throws `Error` unless the code is CL_SUCCESS.
void check(cl_int code, std::string_view call, std::string_view device, std::string_view log = {});

/// Under cl_khr_icd, every object starts with a pointer to its driver's table.
inline const cl_icd_dispatch &dispatchOf(cl_platform_id platform) {
  return **reinterpret_cast<const cl_icd_dispatch *const *>(platform);
}

/// What the context, streams and programs of one device share.
struct OpenClTarget {
  void check(cl_int code, std::string_view call, std::string_view log = {}) const {
    opencl::check(code, call, name, log);
  }

  const cl_icd_dispatch *api = nullptr;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  std::string name;
  std::string buildOptions;
  MemoryApi memoryApi = MemoryApi::BufferSvm;
  bool hasFineGrainBuffers = false;
  bool runsOnCallingThread = false; ///< cl_intel_exec_by_local_thread.
  Quirks quirks;
  uint64_t maxAllocation = 0;
};

} // namespace ompspirv::opencl
