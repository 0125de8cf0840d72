// Where a thread stands in the grid, and how a block's threads meet. A launch is OpenMP's
// `ompx_bare`, so these are that extension's routines in the device runtime.
#pragma once

namespace __hip {

__device__ unsigned threadId(int axis) __asm__("ompx_thread_id");
__device__ unsigned blockId(int axis) __asm__("ompx_block_id");
__device__ unsigned blockSize(int axis) __asm__("ompx_block_dim");
__device__ unsigned gridSize(int axis) __asm__("ompx_grid_dim");
__device__ unsigned threadInBlock() __asm__("omp_get_thread_num");
__device__ void barrier() __asm__("ompx_sync_block_acq_rel");
__device__ double seconds() __asm__("omp_get_wtime");

#define __HIP_AXIS(name, axis)                                                                     \
  __declspec(property(get = name##Of)) unsigned name;                                              \
  __HIP_DEVICE unsigned name##Of() { return read(axis); }

template <unsigned (*read)(int)>
struct Axes {
  __HIP_AXIS(x, 0)
  __HIP_AXIS(y, 1)
  __HIP_AXIS(z, 2)
  __device__ operator dim3() const { return {x, y, z}; }
  __device__ operator uint3() const { return {x, y, z}; }
};
#undef __HIP_AXIS

} // namespace __hip

static constexpr __hip::Axes<__hip::threadId> threadIdx{};
static constexpr __hip::Axes<__hip::blockId> blockIdx{};
static constexpr __hip::Axes<__hip::blockSize> blockDim{};
static constexpr __hip::Axes<__hip::gridSize> gridDim{};

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

__HIP_DEVICE void __syncthreads() { __hip::barrier(); }

__HIP_DEVICE int __syncthreads_count(int holds) {
  __shared__ int count;
  // Any thread may have left, so all clear it, once the last call's readers are done.
  __syncthreads();
  __atomic_store_n(&count, 0, __ATOMIC_RELAXED);
  __syncthreads();
  if (holds)
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  __syncthreads();
  return count;
}
__HIP_DEVICE int __syncthreads_or(int holds) { return __syncthreads_count(holds) != 0; }
__HIP_DEVICE int __syncthreads_and(int holds) { return __syncthreads_count(!holds) == 0; }

__HIP_DEVICE void __threadfence() { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
__HIP_DEVICE void __threadfence_block() { __threadfence(); }
__HIP_DEVICE void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

/// In nanoseconds.
__HIP_DEVICE long long clock64() { return (long long)(__hip::seconds() * 1e9); }
__HIP_DEVICE long long wall_clock64() { return clock64(); }
__HIP_DEVICE long clock() { return clock64(); }
__HIP_DEVICE void __trap() { __builtin_trap(); }
