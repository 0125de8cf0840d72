; RUN: %check-alone gpu

; Without sub-groups a work-item is its own only lane, but still waits for its group.
define void @kernel(i32 %value) "omp-spirv-kernel" {
  %size = call i32 @__omp_spirv_sub_group_size()
  %other = call i32 @__omp_spirv_shuffle_xor(i32 1, i32 %value, i32 0)
  ; CHECK: call void @__omp_spirv_group_barrier()
  call void @__omp_spirv_group_barrier()
  ; CHECK-NEXT: @use(i32 1, i32 %value)
  call void (...) @use(i32 %size, i32 %other)
  ret void
}
declare i32 @__omp_spirv_sub_group_size() memory(none)
declare i32 @__omp_spirv_shuffle_xor(i32, i32, i32) convergent
declare void @__omp_spirv_group_barrier() convergent
