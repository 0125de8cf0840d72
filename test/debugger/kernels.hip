// gdb follows one thread of a HIP kernel past a barrier, into a member function and out of
// recursion.
// RUN: %hip-cxx -g -O0 %s -o %t 2>&1 | count 0
// RUN: %gdb-on-intel-cpu %t | FileCheck %s
// RUN: not --crash %build/test/run-on pocl cpu %t null 2>&1 | FileCheck %s --check-prefix=CRASH
#include "../hip/Inputs/hip-check.h"

struct Sum {
  int total;
  __device__ void add(int value) { total += value; }
};

__device__ int fibonacci(int number) {
  if (number < 2)
    return number;
  int first = fibonacci(number - 1);
  int second = fibonacci(number - 2);
#line 100
  return first + second;
}

__global__ void reverse(int unused, int *data) {
  __shared__ int tile[64];
  int thread = threadIdx.x;
  tile[thread] = data[thread];
  __syncthreads();
  Sum sum{unused};
#line 200
  sum.add(tile[63 - thread]);
  data[thread] = sum.total + fibonacci(4);
}

int main(int argc, char ** /*argv*/) {
  int numbers[64];
  for (int i = 0; i < 64; i++)
    numbers[i] = i;
  int *data = nullptr;
  OK(hipMalloc(&data, sizeof numbers));
  OK(hipMemcpy(data, numbers, sizeof numbers, hipMemcpyHostToDevice));
  // CRASH: error: kernel reverse(int, int*): segmentation fault at address 0x
  // CRASH-NEXT: note: its latest launch got pointers that {{.*}}: parameter 2 = 0x0{{$}}
  reverse<<<1, 64>>>(0, argc > 1 ? nullptr : data);
  OK(hipMemcpy(numbers, data, sizeof numbers, hipMemcpyDeviceToHost));
  printf("result %d\n", numbers[5]);
}

// GDB: start
// GDB: break 200 if thread == 5
// GDB: continue
// CHECK: reverse (unused=0, data=0x{{.*}}) at {{.*}}kernels.hip:200
// GDB: print tile[63]
// CHECK: = 63{{$}}
// GDB: step
// CHECK-NEXT: Sum::add (this=0x{{.*}}, value=58)
// GDB: delete
// GDB: break 100 if number == 4
// GDB: continue
// GDB: print first * 10 + second
// CHECK: fibonacci (number=4)
// CHECK: = 21{{$}}
// GDB: delete
// GDB: detach
// CHECK: result 61
