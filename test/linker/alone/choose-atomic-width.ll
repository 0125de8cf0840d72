; RUN: %check-alone gpu

declare i1 @__omp_spirv_has_wide_atomics() memory(none)

define void @kernel(i64 %address) "omp-spirv-kernel" {
  %word = inttoptr i64 %address to ptr addrspace(1)
  ; The program's own atomic stays as wide as it is, so that a device without it refuses the kernel.
  ; CHECK: atomicrmw or ptr addrspace(1) %word, i64 1
  %own = atomicrmw or ptr addrspace(1) %word, i64 1 monotonic
  %hasWide = call i1 @__omp_spirv_has_wide_atomics()
  br i1 %hasWide, label %wide, label %narrow
wide:
  ; CHECK-NOT: i64 2
  %first = atomicrmw add ptr addrspace(1) %word, i64 2 monotonic
  ret void
narrow:
  ; CHECK: atomicrmw add ptr addrspace(1) %word, i32 3
  %second = atomicrmw add ptr addrspace(1) %word, i32 3 monotonic
  ret void
}
