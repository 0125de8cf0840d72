// The module that Calls.cu loads.

extern "C" __global__ void empty() {}

extern "C" __global__ void increment(int *value) { ++*value; }

extern "C" __global__ void addTerms(int *value) { atomicAdd(value, threadIdx.x); }
