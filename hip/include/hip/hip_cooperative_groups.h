// Cooperative groups: a block, tiles of a warp, and the lanes that are together. The grid can be
// asked about, but not waited for.
#pragma once

#include <hip/hip_runtime.h>

namespace cooperative_groups {

/// A block, or some lanes of one warp.
class thread_group {
public:
  /// A mask of 0 stands for the whole block.
  __device__ thread_group(unsigned mask, unsigned count, unsigned rank)
      : mask(mask), count(count), rank(rank) {}

  __device__ unsigned size() const { return count; }
  __device__ unsigned num_threads() const { return count; }
  __device__ unsigned thread_rank() const { return rank; }
  __device__ bool is_valid() const { return true; }
  __device__ void sync() const { mask == 0 ? __syncthreads() : __syncwarp(mask); }

  unsigned mask, count, rank;
};

struct thread_block : thread_group {
  __device__ thread_block()
      : thread_group(0, blockDim.x * blockDim.y * blockDim.z, __hip::threadInBlock()) {}

  static __device__ void sync() { __syncthreads(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
};

__HIP_DEVICE thread_block this_thread_block() { return {}; }

struct grid_group {
  static __device__ unsigned long long num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
  static __device__ unsigned long long block_rank() {
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long size() { return num_blocks() * thread_block().size(); }
  static __device__ unsigned long long num_threads() { return size(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ bool is_valid() { return false; }
  static __device__ void sync() __HIP_UNSUPPORTED("a barrier for the whole grid");
};

__HIP_DEVICE grid_group this_grid() { return {}; }

/// What lanes can do together. `Group::laneOf` gives the lane that has a rank, and `Group::byRank`
/// turns a mask of lanes into one of ranks.
template <class Group>
struct __lanes : thread_group {
  using thread_group::thread_group;

  template <class T>
  __device__ T shfl(T value, int source) const {
    return __hip::shuffle(mask, value, self().laneOf((unsigned)source % self().size()));
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned distance) const {
    return shfl(value, distance <= rank ? rank - distance : rank);
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned distance) const {
    return shfl(value, distance < self().size() - rank ? rank + distance : rank);
  }
  template <class T>
  __device__ T shfl_xor(T value, unsigned bits) const {
    return shfl(value, (rank ^ bits) < self().size() ? rank ^ bits : rank);
  }
  __device__ void sync() const { __syncwarp(mask); }
  __device__ int any(int holds) const { return __any_sync(mask, holds); }
  __device__ int all(int holds) const { return __all_sync(mask, holds); }
  __device__ __hip::Mask ballot(int holds) const {
    return self().byRank(__ballot_sync(mask, holds));
  }
  template <class T>
  __device__ __hip::Mask match_any(T value) const {
    return self().byRank(__match_any_sync(mask, value));
  }
  template <class T>
  __device__ __hip::Mask match_all(T value, int &allMatch) const {
    return self().byRank(__match_all_sync(mask, value, &allMatch));
  }

private:
  __device__ const Group &self() const { return static_cast<const Group &>(*this); }
};

__HIP_DEVICE unsigned __tile_mask(unsigned size) {
  return ~0U >> (warpSize - size) << (__lane_id() & -size);
}

template <unsigned Size, class Parent = void>
class thread_block_tile : public __lanes<thread_block_tile<Size, Parent>> {
  static_assert(Size != 0 && Size <= warpSize && (Size & (Size - 1)) == 0,
                "a tile's size is a power of two, up to the warp's 32");

public:
  __device__ thread_block_tile(unsigned parentSize, unsigned parentRank)
      : __lanes<thread_block_tile>(__tile_mask(Size), Size, __lane_id() % Size),
        parentSize(parentSize), parentRank(parentRank) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
      : thread_block_tile(other.parentSize, other.parentRank) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  __device__ unsigned meta_group_rank() const { return parentRank / Size; }
  __device__ unsigned meta_group_size() const { return (parentSize + Size - 1) / Size; }

  static __device__ unsigned laneOf(unsigned rank) { return (__lane_id() & -Size) + rank; }
  __device__ unsigned byRank(unsigned lanes) const { return (lanes & this->mask) >> laneOf(0); }

  unsigned parentSize, parentRank;
};

struct coalesced_group : __lanes<coalesced_group> {
  explicit __device__ coalesced_group(unsigned lanes)
      : __lanes(lanes, __popc(lanes), __popc(lanes & ((1U << __lane_id()) - 1))) {}

  static __device__ unsigned meta_group_rank() { return 0; }
  static __device__ unsigned meta_group_size() { return 1; }

  __device__ unsigned laneOf(unsigned wanted) const {
    unsigned left = mask;
    for (; wanted != 0; --wanted)
      left &= left - 1;
    return __builtin_ctz(left);
  }
  __device__ unsigned byRank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned left = mask, bit = 1; left != 0; left &= left - 1, bit <<= 1)
      ranks |= (lanes & left & -left) != 0 ? bit : 0;
    return ranks;
  }
};

__HIP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
__HIP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return {parent.size(), parent.thread_rank()};
}
/// `size` is a power of two, up to the warp's.
__HIP_DEVICE thread_group tiled_partition(const thread_group &, unsigned size) {
  return {__tile_mask(size), size, __lane_id() % size};
}
__HIP_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  return coalesced_group(__match_any_sync(parent.mask, parent.thread_rank() / size));
}
template <class Group>
__HIP_DEVICE coalesced_group binary_partition(const __lanes<Group> &parent, bool side) {
  return coalesced_group(__match_any_sync(parent.mask, side));
}

template <class Group>
__HIP_DEVICE void sync(const Group &group) {
  group.sync();
}
template <class Group>
__HIP_DEVICE unsigned thread_rank(const Group &group) {
  return group.thread_rank();
}
template <class Group>
__HIP_DEVICE unsigned group_size(const Group &group) {
  return group.size();
}

} // namespace cooperative_groups
