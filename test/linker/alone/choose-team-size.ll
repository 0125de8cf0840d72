; RUN: %check-alone cpu
; RUN: %check-alone gpu

; On a CPU the anonymous region is a plain loop, so no region needs more than 32 threads.
; CPU: "maxThreads":{{ ?}}32,
; On a GPU it wants all that it can get, so the other's clause must not cap the team.
; GPU: "maxThreads":{{ ?}}256,
; GPU: "preferredThreads":{{ ?}}256,
define void @kernel() "omp-spirv-kernel" {
  call void @few()
  call void @loop()
  ret void
}
define internal void @few() "omp-spirv-region" {
  call void @__omp_spirv_region_size(i32 32, i32 0)
  ret void
}
define internal void @loop() "omp-spirv-region" "omp-spirv-anonymous" {
  call void @__omp_spirv_region_size(i32 0, i32 0)
  ret void
}
