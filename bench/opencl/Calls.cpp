#include "bench/Calls.h"

#include "bench/opencl/Device.h"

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

cl_mem scalar;
cl_mem array;

cl_kernel kernelOnScalar(const char *name) {
  cl_kernel kernel = create(clCreateKernel, program, name);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &scalar));
  return kernel;
}

void runOnScalar(cl_kernel kernel, size_t items, int &value) {
  check(
      clEnqueueWriteBuffer(queue, scalar, CL_FALSE, 0, sizeof value, &value, 0, nullptr, nullptr));
  launch(kernel, items);
  check(clEnqueueReadBuffer(queue, scalar, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
}

} // namespace

void openDevice(const std::vector<std::string> &arguments) {
  openProgram(source, arguments);
  scalar = create(clCreateBuffer, context, CL_MEM_READ_WRITE, sizeof(int), nullptr);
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
