// What the twins share that make bare OpenCL calls.
#pragma once

#include "bench/Measure.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <fstream>
#include <iterator>
#include <string>

namespace bench {

inline cl_device_id device;
inline cl_context context;
inline cl_command_queue queue;
inline cl_program program;

inline void check(cl_int status) {
  if (status != CL_SUCCESS)
    require(false, ("OpenCL error " + std::to_string(status)).c_str());
}

template <class Create, class... Arguments>
auto create(Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto object = function(arguments..., &status);
  check(status);
  return object;
}

template <class Query, class Object>
bool isNamed(Query query, Object object, cl_uint property, const std::string &wanted) {
  std::array<char, 256> name{};
  query(object, property, name.size(), name.data(), nullptr);
  return std::string(name.data()).find(wanted) != std::string::npos;
}

inline cl_device_id findDevice(const std::string &platformName, const std::string &deviceName) {
  cl_platform_id platform = nullptr;
  if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
      !isNamed(clGetPlatformInfo, platform, CL_PLATFORM_NAME, platformName))
    return nullptr;
  std::array<cl_device_id, 64> devices{};
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
  for (cl_device_id candidate : devices)
    if (candidate != nullptr && isNamed(clGetDeviceInfo, candidate, CL_DEVICE_NAME, deviceName))
      return candidate;
  return nullptr;
}

inline void saveBinary(const std::string &path) {
  size_t size = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::string binary(size, '\0');
  char *start = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr));
  std::ofstream(path, std::ios::binary) << binary;
}

/// From the binary of an earlier run, if there is one: the comparison is of warm starts.
inline void buildProgram(const char *source, const std::string &binaryPath) {
  std::ifstream file(binaryPath, std::ios::binary);
  const std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
  const size_t size = binary.size();
  const unsigned char *start = binary.data();
  program = binary.empty()
                ? create(clCreateProgramWithSource, context, 1, &source, nullptr)
                : create(clCreateProgramWithBinary, context, 1, &device, &size, &start, nullptr);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  if (binary.empty())
    saveBinary(binaryPath);
}

inline void launch(cl_kernel kernel, size_t items) {
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
}

/// The arguments are the names of the first platform and of a device, and a file to keep the built
/// program in. Ends quietly if there is no such device, since the caller tries each driver in turn.
inline void openProgram(const char *source, const std::vector<std::string> &arguments) {
  device = findDevice(arguments.at(0), arguments.at(1));
  if (device == nullptr)
    std::exit(2);
  context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  buildProgram(source, arguments.at(2));
}

} // namespace bench
