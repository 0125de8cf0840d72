; The kernel's first instruction asks for its team's number, which the plan replaces.
; RUN: cat %prelude %s | %spirv-link - --shape=gpu --run-pass=plan-regions,prepare-teams | FileCheck %s
; CHECK: @__omp_spirv_local_memory
; CHECK: store i32 %{{[0-9]+}}, ptr %{{[0-9]+}}
define void @kernel() "omp-spirv-kernel" "omp-spirv-anonymous-teams"="1" {
  %shared = alloca i32
  %team = call i32 @__omp_spirv_team_number()
  store i32 %team, ptr %shared
  call void @region(ptr %shared)
  ret void
}
define internal void @region(ptr %shared) "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  store i32 1, ptr %shared
  ret void
}
