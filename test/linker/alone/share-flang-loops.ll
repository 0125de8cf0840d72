; RUN: %check-alone program

declare i32 @omp_spirv.flang.share.i32(i32, ptr, ptr, ptr, ptr)
declare i32 @omp_get_thread_num()

; CHECK-LABEL: @blind(
; CHECK: @__omp_spirv_cyclic_32(
define spir_kernel void @blind(ptr %p) "omp-spirv-flang" {
  %count = call i32 @omp_spirv.flang.share.i32(i32 0, ptr %p, ptr %p, ptr %p, ptr %p)
  ret void
}

; It could tell a cycle from the blocks that `schedule(static)` promises.
; CHECK-LABEL: @seeing(
; CHECK: @__omp_spirv_share_among_threads_32(
define spir_kernel void @seeing(ptr %p) "omp-spirv-flang" {
  %count = call i32 @omp_spirv.flang.share.i32(i32 0, ptr %p, ptr %p, ptr %p, ptr %p)
  %thread = call i32 @omp_get_thread_num()
  ret void
}
