// RUN: %hip-cxx -g -fsanitize=address %s -o %t
// RUN: %run %t RIGHT 2>&1 | FileCheck %s --check-prefix=RIGHT --implicit-check-not=omp-spirv
// RUN: for fault in PAST SHARED HOST SHORT; do \
// RUN:   not --crash %run %t $fault 2>&1 | FileCheck %s --check-prefix=$fault || exit 1; \
// RUN: done
#include "../hip/Inputs/hip-check.h"

#include <string>
#include <vector>

constexpr int count = 64;

__global__ void reverse(int *out, const int *in, int shift) {
  __shared__ int tile[32];
  const unsigned thread = threadIdx.y * 8 + threadIdx.x;
  // SHARED: error: a kernel writes outside a __shared__ variable, at {{.*}}faults.hip:[[@LINE+6]]:
  // SHARED: memory: element 32 of 32, just past the end of 'tile' (128 bytes)
  // HOST:   error: a kernel reads the host's memory, at {{.*}}faults.hip:[[@LINE+4]]:
  // HOST:   fix: allocate it with hipMalloc
  // SHORT:  error: a kernel reads an allocation that nothing has written, at {{.*}}faults.hip:[[@LINE+2]]:
  // SHORT:  fix: only a part of it has been written
  tile[thread + shift] = in[blockIdx.x * 32 + thread];
  __syncthreads();
  // PAST:      error: a kernel writes outside an allocation, at {{.*}}faults.hip:[[@LINE+5]]:
  // PAST-NEXT: access: 4 bytes through 'out'
  // PAST-NEXT: kernel: reverse(int*, int const*, int), on device 0
  // PAST-NEXT: by: thread (7, 3, 0) of block 1
  // PAST-NEXT: memory: element 63 of 63, just past the end of an allocation (252 bytes {{.*}}faults.hip:[[@LINE+8]]
  out[blockIdx.x * 32 + thread] = tile[31 - thread];
}

int main(int argc, char **argv) {
  const std::string fault = argv[argc - 1];
  std::vector<int> values(count, 3);
  int *in = nullptr, *out = nullptr, *managed = nullptr;
  OK(hipMalloc(&out, (count - (fault == "PAST")) * sizeof(int)));
  OK(hipMalloc(&in, count * sizeof(int)));
  OK(hipMallocManaged(&managed, count * sizeof(int)));
  OK(hipMemcpy(in, values.data(), fault == "SHORT" ? count : count * sizeof(int),
               hipMemcpyHostToDevice));
  reverse<<<2, dim3(8, 4)>>>(out, fault == "HOST" ? values.data() : in, fault == "SHARED");
  reverse<<<2, dim3(8, 4)>>>(managed, out, 0);
  OK(hipDeviceSynchronize());
  // RIGHT: last 3
  printf("last %d\n", managed[count - 1]);
  for (int *block : {in, out, managed})
    OK(hipFree(block));
}
