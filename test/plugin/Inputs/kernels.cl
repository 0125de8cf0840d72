// Each section is compiled into a module of its own, with its name defined.
#define KERNEL kernel void test_kernel
#define AT(type, address) ((global type *)(address))
// The translator for NVIDIA cards does not know get_global_id.
#define WORK_ITEM (get_group_id(0) * get_local_size(0) + get_local_id(0))

#if defined(empty)
KERNEL() {}

#elif defined(scale)
KERNEL(ulong data, ulong count, ulong factor) {
  for (ulong i = WORK_ITEM; i < count; i += get_num_groups(0) * get_local_size(0))
    AT(int, data)[i] *= (int)factor;
}

#elif defined(store)
KERNEL(ulong address, ulong value) { *AT(ulong, address) = value; }

#elif defined(chase)
// The list's nodes are {next, value}.
KERNEL(ulong sum, ulong node) {
  for (; node != 0; node = AT(ulong, node)[0])
    *AT(ulong, sum) += AT(ulong, node)[1];
}

#elif defined(report)
KERNEL(ulong out, ulong a, ulong b, ulong c, ulong d, ulong e, ulong f) {
  global ulong *values = AT(ulong, out);
  if (WORK_ITEM != 0)
    return;
  values[0] = a, values[1] = b, values[2] = c, values[3] = d, values[4] = e, values[5] = f;
  values[6] = get_num_groups(0);
  values[7] = get_local_size(0);
}

#elif defined(reverse)
KERNEL(ulong data, local int *shared) {
  size_t thread = get_local_id(0);
  shared[thread] = AT(int, data)[WORK_ITEM];
  barrier(CLK_LOCAL_MEM_FENCE);
  AT(int, data)[WORK_ITEM] = shared[get_local_size(0) - 1 - thread];
}

#elif defined(sum_arguments)
// The array holds the result's address, the array's length, and the terms.
KERNEL(ulong array) {
  global ulong *arguments = AT(ulong, array);
  for (ulong i = 2; i < arguments[1]; ++i)
    *AT(ulong, arguments[0]) += arguments[i];
}

#elif defined(copy_to_field)
// Adds, so that it shows whatever the buffer held before.
KERNEL(ulong from, ulong words, ulong field) {
  for (ulong i = 0; i < words; ++i)
    if (i < 4)
      AT(ulong, field)[i] += AT(ulong, from)[i];
    else
      AT(ulong, field)[i] = AT(ulong, from)[i];
}

#elif defined(wait_for_clock)
KERNEL(ulong out, ulong nanoseconds, ulong clock) {
  ulong start = *AT(volatile ulong, clock);
  while (*AT(volatile ulong, clock) - start < nanoseconds) {
  }
  *AT(ulong, out) = start;
}

#elif defined(construct)
KERNEL(ulong globals) { AT(ulong, globals)[0] += 100; }

#elif defined(destruct)
// The third global says where to leave the first.
KERNEL(ulong globals) { *AT(ulong, AT(ulong, globals)[2]) = AT(ulong, globals)[0]; }

#elif defined(shuffle_unevenly)
// Sub-groups shuffle different numbers of times. Leaves 1 where that went right.
__attribute__((overloadable, convergent)) uint sub_group_shuffle_xor(uint value, uint mask);
KERNEL(ulong out) {
  uint lane = get_sub_group_local_id(), mask = get_sub_group_size() > 1, sum = 0, expected = 0;
  for (uint round = 0; round < get_sub_group_id() % 3; ++round) {
    sum += sub_group_shuffle_xor(lane + round, mask);
    expected += (lane ^ mask) + round;
  }
  AT(int, out)[WORK_ITEM] = sum == expected ? 1 : -1;
}

#elif defined(mark)
KERNEL(ulong out) { AT(int, out)[WORK_ITEM] = 2; }

#elif defined(halve_double)
KERNEL(ulong data) { *AT(double, data) *= 0.5; }
#endif
