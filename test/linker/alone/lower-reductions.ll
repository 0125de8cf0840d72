; RUN: %check-alone program

declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)
declare void @shuffle()
define void @f(ptr %sum, ptr %other, float %x) {
  %list = alloca ptr
  ; CHECK: %a1 = fadd reassoc float
  %a0 = load float, ptr %sum
  %a1 = fadd float %a0, %x
  store float %a1, ptr %sum
  ; This variable is in no clause, so its sum keeps its order.
  ; CHECK: %b1 = fadd float
  %b0 = load float, ptr %other
  %b1 = fadd float %b0, %x
  store float %b1, ptr %other
  ; This overwrites the reduction's variable, and adds nothing to it.
  ; CHECK: %c = fadd float
  %c = fadd float %b0, 1.0
  store float %c, ptr %sum
  store ptr %sum, ptr %list
  ; CHECK: @__omp_spirv_reduce_team_lock()
  %turn = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr null, i64 4, ptr %list, ptr @shuffle, ptr null)
  %updates = icmp eq i32 %turn, 1
  br i1 %updates, label %update, label %end
update:
  br label %end
end:
  ret void
}
