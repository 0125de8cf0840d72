// RUN: %hip-cxx %s -o %t
// RUN: %run %t
#include "Inputs/hip-check.h"

#include <hip/hip_cooperative_groups.h>

namespace cg = cooperative_groups;

// The second warp has only 16 threads.
__global__ void shuffle() {
  const int own = threadIdx.x, lane = own % warpSize, first = own - lane;
  const unsigned long long all = own < 32 ? 0xffffffff : 0xffff;
  EXPECT(__shfl(own, 3) == first + 3 && __shfl(own, 9, 8) == own / 8 * 8 + 1);
  EXPECT(__shfl_up(own + 0.5, 2, 16) == (own % 16 < 2 ? own : own - 2) + 0.5);
  EXPECT(__shfl_down_sync(all, 1LL << own, 3, 4) == 1LL << (own % 4 == 0 ? own + 3 : own));
  EXPECT(__shfl_xor(float(own), 4, 4) == (own & ~4));
  EXPECT(__ballot(lane % 2) == (all & 0xaaaaaaaa) && __activemask() == all);
  const bool any = __any(lane == 20), every = __all(own < 40);
  EXPECT(any == (own < 32) && every == (own < 32));
  EXPECT(__match_any_sync(all, lane / 8) == 0xffULL << lane / 8 * 8);
  EXPECT(__reduce_add_sync(all, lane) == (own < 32 ? 496 : 120));
}

// Without a mask, the lanes that have gone on to a barrier take no part.
__global__ void shuffleSome() {
  __shared__ int sum;
  int value = threadIdx.x;
  if (threadIdx.x < 8) {
    for (int distance = 4; distance != 0; distance /= 2)
      value += __shfl_down(value, distance, 8);
    if (threadIdx.x == 0)
      sum = value;
  }
  __syncthreads();
  EXPECT(sum == 28);
}

__global__ void useGroups() {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const unsigned own = block.thread_rank();
  EXPECT(own == threadIdx.y * 16 + threadIdx.x && tile.meta_group_rank() == own / 8);
  EXPECT(tile.shfl_down(own, 1) == own + (own % 8 != 7) && tile.ballot(own % 8 == 1) == 2);
  cg::sync(block);
  const cg::coalesced_group side = cg::binary_partition(tile, own % 2);
  EXPECT(side.size() == 4 && side.shfl(own, 3) == own / 8 * 8 + 6 + own % 2);
}

int main() {
  shuffle<<<2, 48>>>();
  shuffleSome<<<2, 64>>>();
  useGroups<<<1, dim3(16, 4)>>>();
  finish();
}
