; RUN: %check-alone gpu plan-regions,prepare-teams,lower-forks

; The first limit on threads is known at the start, so the copy is only for launches without one.
; The second is read on the way, and must stay a variable.
; CHECK: switch i32
; CHECK: @use(i32 %known)
; CHECK: @use(i32 %read)
; CHECK: @use(i32 0)
; CHECK: @use(i32 %read{{[0-9]+}})
define void @kernel(i32 %count, ptr %limit) "omp-spirv-kernel" "omp-spirv-anonymous-teams"="1" {
  br label %rows
rows:
  %known = and i32 %count, 1
  call void @region(i32 %known)
  %read = load i32, ptr %limit
  call void @region(i32 %read)
  ret void
}
define internal void @region(i32 %threads) "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 %threads)
  call void (...) @use(i32 %threads)
  ret void
}
