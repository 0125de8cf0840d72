// Runs a hand-written OpenCL kernel on mapped data, between two target regions.
//
//   clang -fopenmp -fopenmp-targets=spirv64 interop-opencl.c -lOpenCL
//   LIBOMPTARGET_PLUGIN=opencl ./a.out
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source = "kernel void square(global long *values) {"
                            "  values[get_global_id(0)] *= values[get_global_id(0)];"
                            "}";

static void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with %d\n", call, status);
    exit(1);
  }
}

/// `values` is a device address.
static void enqueueSquare(omp_interop_t interop, long *values, size_t count) {
  cl_device_id device = omp_get_interop_ptr(interop, omp_ipr_device, NULL);
  cl_context context = omp_get_interop_ptr(interop, omp_ipr_device_context, NULL);
  cl_command_queue queue = omp_get_interop_ptr(interop, omp_ipr_targetsync, NULL);

  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  check(clBuildProgram(program, 1, &device, "", NULL, NULL), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, "square", &status);
  check(status, "clCreateKernel");
  check(clSetKernelArgSVMPointer(kernel, 0, values), "clSetKernelArgSVMPointer");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

int main(void) {
  omp_interop_t interop = omp_interop_none;
#pragma omp interop init(targetsync : interop)
  if (omp_get_interop_int(interop, omp_ipr_fr_id, NULL) != omp_ifr_opencl) {
    fprintf(stderr, "this needs an OpenCL device: set LIBOMPTARGET_PLUGIN=opencl\n");
    return 1;
  }

  enum { count = 1000 };
  long values[count];
  long sum = 0;
#pragma omp target data map(alloc : values)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; i++)
      values[i] = i;

    enqueueSquare(interop, omp_get_mapped_ptr(values, omp_get_default_device()), count);
    // Waits for the queue.
#pragma omp interop use(interop)

#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++)
      sum += values[i];
  }
#pragma omp interop destroy(interop)
  printf("sum of squares: %ld\n", sum);
}
