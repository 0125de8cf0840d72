; RUN: %check-alone cpu
; RUN: %check-alone gpu

define void @kernel() "omp-spirv-kernel" {
  call void @loop()
  call void @spins()
  ret void
}
; CPU: region 1: a plain loop{{$}}
; GPU: region 1: a loop whose iterations go to neighbouring GPU threads{{$}}
define internal void @loop() "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  ret void
}
; One iteration may wait for another, which as a plain loop or in lock step would never end.
; CPU: region 2: its threads take turns, {{.*}} because a thread may wait for a lock
; GPU: region 2: its threads run in rounds, {{.*}} because a thread may wait for a lock
define internal void @spins() "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  call void @__omp_spirv_yield()
  ret void
}
