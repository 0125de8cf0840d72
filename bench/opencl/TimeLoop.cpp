// The time loop of Forms.h as bare OpenCL calls, which queue every launch and wait once.
// Usage: time-loop-opencl SCALE ARGUMENT..., with the arguments of `openProgram`.
#include "bench/Array.h"
#include "bench/Forms.h"
#include "bench/opencl/Device.h"

int main(int argc, char **argv) {
  using namespace bench;
  const auto [n, steps] = timeLoopSize(readScale(std::min(argc, 2), argv));
  openProgram("kernel void advance(global float *x, float step) { x[get_global_id(0)] += step; }",
              {argv + 2, argv + argc});
  std::vector<float> x(n);
  const size_t bytes = n * sizeof(float);
  cl_mem buffer = create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, bytes, x.data());
  cl_kernel kernel = create(clCreateKernel, program, "advance");
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  measure("time-loop", steps, [&] {
    for (int step = 0; step < steps; ++step) {
      const auto amount = static_cast<float>(step);
      check(clSetKernelArg(kernel, 1, sizeof amount, &amount));
      launch(kernel, n);
    }
    check(clFinish(queue));
  });
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, x.data(), 0, nullptr, nullptr));
  const int expected = (repeats + 1) * (steps * (steps - 1) / 2);
  require(x == std::vector(n, static_cast<float>(expected)), "time loop");
}
