#include "bench/Calls.h"
#include "bench/Measure.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <fstream>
#include <iterator>

namespace bench {
namespace {

const char *source = R"(
  kernel void empty() {}
  kernel void increment(global int *value) { ++*value; }
  kernel void addTerms(global int *value) {
    local int sum;
    if (get_local_id(0) == 0) sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sum, get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) atomic_add(value, sum);
  })";

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_program program;
cl_mem scalar;
cl_mem array;

void check(cl_int status) {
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

cl_device_id findDevice(const std::string &platformName, const std::string &deviceName) {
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

void saveBinary(const std::string &path) {
  size_t size = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::string binary(size, '\0');
  char *start = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr));
  std::ofstream(path, std::ios::binary) << binary;
}

/// From the binary of an earlier run, if there is one: the comparison is of warm starts.
void buildProgram(const std::string &binaryPath) {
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

cl_kernel kernelOnScalar(const char *name) {
  cl_kernel kernel = create(clCreateKernel, program, name);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &scalar));
  return kernel;
}

void launch(cl_kernel kernel, size_t items) {
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
}

void runOnScalar(cl_kernel kernel, size_t items, int &value) {
  check(
      clEnqueueWriteBuffer(queue, scalar, CL_FALSE, 0, sizeof value, &value, 0, nullptr, nullptr));
  launch(kernel, items);
  check(clEnqueueReadBuffer(queue, scalar, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
}

} // namespace

/// Takes the names of the first platform and of a device, and a file to keep the built program in.
/// Ends quietly if there is no such device, since the caller tries each driver in turn.
void openDevice(const std::vector<std::string> &arguments) {
  device = findDevice(arguments.at(0), arguments.at(1));
  if (device == nullptr)
    std::exit(2);
  context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  scalar = create(clCreateBuffer, context, CL_MEM_READ_WRITE, sizeof(int), nullptr);
  buildProgram(arguments.at(2));
}

void launchEmpty() {
  static cl_kernel kernel = create(clCreateKernel, program, "empty");
  launch(kernel, 1);
  check(clFinish(queue));
}

void increment(int &value) {
  static cl_kernel kernel = kernelOnScalar("increment");
  runOnScalar(kernel, 1, value);
}

void addTerms(int &value) {
  static cl_kernel kernel = kernelOnScalar("addTerms");
  runOnScalar(kernel, sumTerms, value);
}

void prepareTransfers(size_t bytes) {
  array = create(clCreateBuffer, context, CL_MEM_READ_WRITE, bytes, nullptr);
}

void upload(char *host, size_t bytes) {
  check(clEnqueueWriteBuffer(queue, array, CL_FALSE, 0, bytes, host, 0, nullptr, nullptr));
  check(clFinish(queue));
}

void download(char *host, size_t bytes) {
  check(clEnqueueReadBuffer(queue, array, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr));
}

} // namespace bench
