// Neighbouring work-items of one sub-group, which can hand each other values without memory.
#pragma once

#include "Runtime.h"

namespace ompspirv {

/// A bit for each of `count` lanes, from the one that is `below` places before the caller's.
inline uint32_t maskOfLanes(uint32_t below, uint32_t count) {
  const uint32_t first = (__omp_spirv_work_item() - below) & (__omp_spirv_sub_group_size() - 1);
  return ~0U >> (maxLanes - count) << first;
}

} // namespace ompspirv
