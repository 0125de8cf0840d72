// The stack behind recursion and alloca, which drivers do not offer. The linker writes the calls.
#include "State.h"

using namespace ompspirv;

extern "C" {

uint64_t __omp_spirv_stack_save() { return thisThread().stackUsed; }
void __omp_spirv_stack_restore(uint64_t mark) { thisThread().stackUsed = mark; }

void *__omp_spirv_stack_push(uint64_t bytes, uint64_t alignment) {
  ThreadState &thread = thisThread();
  const uint64_t size = field(LaunchField::StackBytes);
  const uint64_t stack =
      uint64_t{__omp_spirv_group_number()} * (launchedThreads() + 1) + thread.stackNumber;
  const uint64_t base = field(LaunchField::Stacks) + stack * size;
  const uint64_t start = roundUp(base + thread.stackUsed, alignment) - base;
  if (start > size || bytes > size - start)
    fail("recursion or alloca overflowed a thread's stack of %lu bytes; raise "
         "LIBOMPTARGET_STACK_SIZE",
         size);
  thread.stackUsed = start + bytes;
  return reinterpret_cast<void *>(base + start);
}
}
