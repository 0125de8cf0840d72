; RUN: %check-alone cpu
; RUN: %check-alone gpu

; CHECK: [[GROUP:%.*]] = call {{.*}}@__omp_spirv_group_number()
; CPU: [[FIRST:%.*]] = mul i32 [[GROUP]],
; CPU: [[TEAM:%.*]] = phi i32 [ [[FIRST]],
; CPU: store i32 [[TEAM]],
; CPU: "loopsOverTeams":{{ ?}}true
; Without scratch memory a GPU can start a group for each team, so the kernel gets no loop.
; GPU: store i32 [[GROUP]],
; GPU-NEXT: ret void
; GPU: "loopsOverTeams":{{ ?}}false
define void @kernel(ptr %out) "omp-spirv-kernel" {
  %number = call i32 @__omp_spirv_team_number()
  store i32 %number, ptr %out
  ret void
}
